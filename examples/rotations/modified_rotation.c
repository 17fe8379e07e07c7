/* Eliminates the first entry of y against x without a square root, through the C interface.
   The true vectors are sqrt(d1) x and sqrt(d2) y, and the roots are taken only at the end. */
#include <math.h>
#include <stdio.h>

#include <symplan/symplan.h>

enum { kSize = 4 };

int main(void) {
  double x[kSize] = {3, 1, 4, 1}, y[kSize] = {4, 2, -1, 5};
  double squares[kSize];
  for (int i = 0; i < kSize; ++i) squares[i] = x[i] * x[i] + y[i] * y[i];

  double d1 = 1, d2 = 1, x1 = x[0], param[5];
  symplan_drotmg(&d1, &d2, &x1, y[0], param);
  symplan_drotm(kSize, x, 1, y, 1, param);
  printf("flag %g, d1 = %g, d2 = %g\n", param[0], d1, d2);

  /* Rescaled, it was an ordinary rotation, so each pair has kept its length. */
  int is_right = fabs(y[0]) < 1e-14;
  for (int i = 0; i < kSize; ++i) {
    x[i] *= sqrt(d1);
    y[i] *= sqrt(d2);
    printf("%8.4f %8.4f\n", x[i], y[i]);
    is_right = is_right && fabs(x[i] * x[i] + y[i] * y[i] - squares[i]) < 1e-13;
  }
  return is_right ? 0 : 1;
}
