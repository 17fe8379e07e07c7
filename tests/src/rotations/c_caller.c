/* The C header, as a C compiler sees it. */
#include <symplan/symplan.h>

/* What is left of y[0] after an ordinary rotation, plus what a modified one leaves. */
float eliminate_in_c(float x0, float y0) {
  float x = x0, y = y0, a = x0, b = y0, c, s;
  symplan_srotg(&a, &b, &c, &s);
  symplan_srot(1, &x, 1, &y, 1, c, s);

  float d1 = 2, d2 = 3, u = x0, v = y0, param[5];
  a = x0;
  symplan_srotmg(&d1, &d2, &a, y0, param);
  symplan_srotm(1, &u, 1, &v, 1, param);
  return y * y + v * v;
}
