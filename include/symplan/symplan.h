/* The C interface. */
#ifndef SYMPLAN_SYMPLAN_H
#define SYMPLAN_SYMPLAN_H

#ifdef __cplusplus
extern "C" {
#endif

/* Plane rotations, with the signatures and the meaning that they have in CBLAS. */

/* Finds the c and s that take (a, b) to (r, 0). r overwrites a, and the code z overwrites b. */
void symplan_drotg(double* a, double* b, double* c, double* s);
void symplan_srotg(float* a, float* b, float* c, float* s);

/* Takes n pairs (x, y) to (c x + s y, c y - s x). A vector with a negative stride runs backwards,
   and ends at its pointer. If n <= 0, nothing is touched. */
void symplan_drot(int n, double* x, int incx, double* y, int incy, double c, double s);
void symplan_srot(int n, float* x, int incx, float* y, int incy, float c, float s);

/* Finds the H that zeroes the second entry of (x1 sqrt(d1), y1 sqrt(d2)), and updates d1, d2 and
   x1. param becomes (flag, h11, h21, h12, h22), where the flag gives the form of H:
     -2: [1 0; 0 1]   -1: [h11 h12; h21 h22]   0: [1 h12; h21 1]   1: [h11 1; -1 h22] */
void symplan_drotmg(double* d1, double* d2, double* x1, double y1, double* param);
void symplan_srotmg(float* d1, float* d2, float* x1, float y1, float* param);

/* Takes n pairs (x, y) to H (x, y). The entries of param that its flag implies are never read. */
void symplan_drotm(int n, double* x, int incx, double* y, int incy, const double* param);
void symplan_srotm(int n, float* x, int incx, float* y, int incy, const float* param);

#ifdef __cplusplus
}
#endif

#endif
