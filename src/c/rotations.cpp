#include <symplan/symplan.h>

#include <symplan/rotations.hpp>

namespace {

using symplan::ModifiedRotation;

template <class T>
void find_rotation(T* a, T* b, T* c, T* s) {
  const symplan::Givens<T> givens = symplan::rotg(*a, *b);
  *a = givens.r;
  *b = givens.z;
  *c = givens.rotation.c;
  *s = givens.rotation.s;
}

// Like the BLAS, these two leave alone the entries that the flag implies.
template <class T>
void write_param(const ModifiedRotation<T>& h, T* param) {
  param[0] = h.flag;
  if (h.stores_diagonal()) param[1] = h.h11, param[4] = h.h22;
  if (h.stores_off_diagonal()) param[2] = h.h21, param[3] = h.h12;
}

template <class T>
ModifiedRotation<T> read_param(const T* param) {
  ModifiedRotation<T> h{.flag = param[0]};
  if (h.stores_diagonal()) h.h11 = param[1], h.h22 = param[4];
  if (h.stores_off_diagonal()) h.h21 = param[2], h.h12 = param[3];
  return h;
}

}  // namespace

void symplan_drotg(double* a, double* b, double* c, double* s) { find_rotation(a, b, c, s); }

void symplan_srotg(float* a, float* b, float* c, float* s) { find_rotation(a, b, c, s); }

void symplan_drot(int n, double* x, int incx, double* y, int incy, double c, double s) {
  symplan::rot(n, x, incx, y, incy, {c, s});
}

void symplan_srot(int n, float* x, int incx, float* y, int incy, float c, float s) {
  symplan::rot(n, x, incx, y, incy, {c, s});
}

void symplan_drotmg(double* d1, double* d2, double* x1, double y1, double* param) {
  write_param(symplan::rotmg(*d1, *d2, *x1, y1), param);
}

void symplan_srotmg(float* d1, float* d2, float* x1, float y1, float* param) {
  write_param(symplan::rotmg(*d1, *d2, *x1, y1), param);
}

void symplan_drotm(int n, double* x, int incx, double* y, int incy, const double* param) {
  if (n > 0) symplan::rotm(n, x, incx, y, incy, read_param(param));
}

void symplan_srotm(int n, float* x, int incx, float* y, int incy, const float* param) {
  if (n > 0) symplan::rotm(n, x, incx, y, incy, read_param(param));
}
