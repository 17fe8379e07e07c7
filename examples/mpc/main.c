/* Model-predictive control with a generated solver: a cart with air drag and a weak motor is
 * brought to rest at the origin.
 *
 * Each tick plans the next STAGES forces. It linearizes the drag, refactors the KKT matrix of
 *
 *     minimize    the weighted squares of forces, positions and speeds
 *     subject to  the motion,  |force| <= MOST_FORCE,
 *
 * and runs a fixed number of ADMM iterations, of one solve each. Nothing is allocated. */
#include <stdio.h>

#include "kkt.h"

/* The unknowns of a stage, in the order of kkt.mtx. */
enum { FORCE, POSITION_RULE, SPEED_RULE, POSITION, SPEED, PER_STAGE };
enum { STAGES = KKT_SIZE / PER_STAGE, TICKS = 60, ITERATIONS = 30 };

static const double STEP = 0.25, DRAG = 0.1, MOST_FORCE = 1;
static const double FORCE_WEIGHT = 0.1, POSITION_WEIGHT = 1, SPEED_WEIGHT = 0.5;
/* ADMM's penalty, and the slack in the motion that makes the matrix quasi-definite. */
static const double PENALTY = 1, SLACK = 1e-7;

typedef struct {
  double position, speed;
} Cart;

typedef struct {
  double work[KKT_WORK];
  double forces[STAGES], prices[STAGES]; /* ADMM's iterates, kept as the next tick's start */
} Controller;

static double magnitude(double value) { return value < 0 ? -value : value; }

static double within_limits(double force) {
  return force > MOST_FORCE ? MOST_FORCE : force < -MOST_FORCE ? -MOST_FORCE : force;
}

/* The share of its speed that the cart keeps for one step. */
static double kept_share(Cart cart) { return 1 - STEP * DRAG * magnitude(cart.speed); }

static Cart moved(Cart cart, double force) {
  const Cart next = {cart.position + STEP * cart.speed + STEP * STEP / 2 * force,
                     kept_share(cart) * cart.speed + STEP * force};
  return next;
}

/* The lower triangle, column by column. */
static void fill_kkt(double kept, double* value) {
  for (int stage = 0; stage < STAGES; ++stage) {
    const int has_next = stage + 1 < STAGES;
    *value++ = FORCE_WEIGHT + PENALTY, *value++ = -STEP * STEP / 2, *value++ = -STEP;
    *value++ = -SLACK, *value++ = 1;
    *value++ = -SLACK, *value++ = 1;
    *value++ = POSITION_WEIGHT;
    if (has_next) *value++ = -1;
    *value++ = SPEED_WEIGHT;
    if (has_next) *value++ = -STEP, *value++ = -kept;
  }
}

/* Returns 0, or the column whose pivot failed. */
static int plan(Controller* controller, Cart cart) {
  double values[KKT_ENTRIES], b[KKT_SIZE] = {0}, x[KKT_SIZE];
  fill_kkt(kept_share(cart), values);
  const int failed = kkt_factor(values, controller->work);
  if (failed != 0) return failed;

  const Cart coasting = moved(cart, 0);
  b[POSITION_RULE] = coasting.position;
  b[SPEED_RULE] = coasting.speed;
  for (int iteration = 0; iteration < ITERATIONS; ++iteration) {
    for (int k = 0; k < STAGES; ++k)
      b[PER_STAGE * k + FORCE] = PENALTY * (controller->forces[k] - controller->prices[k]);
    kkt_solve(controller->work, b, x);
    for (int k = 0; k < STAGES; ++k) {
      const double wanted = x[PER_STAGE * k + FORCE] + controller->prices[k];
      controller->forces[k] = within_limits(wanted);
      controller->prices[k] = wanted - controller->forces[k];
    }
  }
  return 0;
}

int main(void) {
  static Controller controller;
  Cart cart = {5, 0};
  printf(" time  position   speed   force\n");
  for (int tick = 0; tick < TICKS; ++tick) {
    const int failed = plan(&controller, cart);
    if (failed != 0) {
      fprintf(stderr, "the pivot of column %d failed\n", failed);
      return 1;
    }
    if (tick % 4 == 0)
      printf("%5.1f %9.3f %7.3f %7.3f\n", STEP * tick, cart.position, cart.speed,
             controller.forces[0]);
    cart = moved(cart, controller.forces[0]);
  }
  return magnitude(cart.position) + magnitude(cart.speed) < 1e-3 ? 0 : 1;
}
