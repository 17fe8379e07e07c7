// Writes, in Matrix Market form, the stiffness matrix of a steel beam that is clamped at one end:
// linear elasticity on a mesh of trilinear cubes.
//
//   cantilever | symplan solve -
#include <array>
#include <charconv>
#include <cmath>
#include <iostream>
#include <map>
#include <vector>

namespace {

constexpr int kCubesAlong = 60;
constexpr int kCubesAcross = 12;
constexpr double kCubeSide = 0.01;  // metres

constexpr double kYoungsModulus = 210e9;  // pascals
constexpr double kPoissonRatio = 0.3;
constexpr double kShearModulus = kYoungsModulus / (2 * (1 + kPoissonRatio));
constexpr double kLameLambda = 2 * kShearModulus * kPoissonRatio / (1 - 2 * kPoissonRatio);

using Vector = std::array<double, 3>;
/// Couples the three displacements of one node to those of another.
using Block = std::array<Vector, 3>;
using CubeMatrix = std::array<std::array<Block, 8>, 8>;
/// The blocks on and below the diagonal, by column and then by row.
using BlockMatrix = std::vector<std::map<int, Block>>;

/// The corners of a cube are numbered by their coordinates, one bit for each axis.
int coordinate(int corner, int axis) { return (corner >> axis) & 1; }

/// The gradient of a corner's shape function, at a point of the unit cube.
Vector shape_gradient(int corner, const Vector& point) {
  Vector value, slope;
  for (int axis = 0; axis < 3; ++axis) {
    value[axis] = coordinate(corner, axis) ? point[axis] : 1 - point[axis];
    slope[axis] = coordinate(corner, axis) ? 1 : -1;
  }
  return {slope[0] * value[1] * value[2], value[0] * slope[1] * value[2],
          value[0] * value[1] * slope[2]};
}

/// Integrates the strain energy of corners a and b, with the 8-point Gauss rule.
Block corner_stiffness(int a, int b) {
  Block block{};
  for (int gauss = 0; gauss < 8; ++gauss) {
    Vector point;
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = 0.5 + (coordinate(gauss, axis) - 0.5) / std::sqrt(3.0);
    const Vector p = shape_gradient(a, point), q = shape_gradient(b, point);
    const double dot = p[0] * q[0] + p[1] * q[1] + p[2] * q[2];
    for (int i = 0; i < 3; ++i)
      for (int j = 0; j < 3; ++j) {
        const double shear = p[j] * q[i] + (i == j ? dot : 0);
        block[i][j] += (kLameLambda * p[i] * q[j] + kShearModulus * shear) * kCubeSide / 8;
      }
  }
  return block;
}

/// Negative on the clamped face x = 0, whose nodes have no unknowns.
int node_number(int x, int y, int z) {
  return ((x - 1) * (kCubesAcross + 1) + y) * (kCubesAcross + 1) + z;
}

void add_cube(const CubeMatrix& cube, int x, int y, int z, BlockMatrix& matrix) {
  const auto node = [&](int corner) {
    return node_number(x + coordinate(corner, 0), y + coordinate(corner, 1),
                       z + coordinate(corner, 2));
  };
  for (int a = 0; a < 8; ++a)
    for (int b = 0; b < 8; ++b) {
      if (node(b) < 0 || node(a) < node(b)) continue;
      Block& sum = matrix[node(b)][node(a)];
      for (int i = 0; i < 3; ++i)
        for (int j = 0; j < 3; ++j) sum[i][j] += cube[a][b][i][j];
    }
}

BlockMatrix assemble() {
  CubeMatrix cube;
  for (int a = 0; a < 8; ++a)
    for (int b = 0; b < 8; ++b) cube[a][b] = corner_stiffness(a, b);

  BlockMatrix matrix(node_number(kCubesAlong, kCubesAcross, kCubesAcross) + 1);
  for (int x = 0; x < kCubesAlong; ++x)
    for (int y = 0; y < kCubesAcross; ++y)
      for (int z = 0; z < kCubesAcross; ++z) add_cube(cube, x, y, z, matrix);
  return matrix;
}

/// Calls visit(row, column, value) for the scalar entries on and below the diagonal.
template <class Visit>
void for_each_entry(const BlockMatrix& matrix, Visit visit) {
  for (int column = 0; column < 3 * std::ssize(matrix); ++column)
    for (const auto& [node, block] : matrix[column / 3])
      for (int row = 3 * node; row < 3 * node + 3; ++row)
        if (row >= column) visit(row, column, block[row % 3][column % 3]);
}

/// Exact, and several times as fast as a stream's own formatting.
template <class Number>
void print(Number number, char separator) {
  std::array<char, 32> text;
  char* const end = std::to_chars(text.data(), &text.back(), number).ptr;
  *end = separator;
  std::cout.write(text.data(), end + 1 - text.data());
}

}  // namespace

int main() {
  const BlockMatrix matrix = assemble();
  const auto size = 3 * matrix.size();
  int entries = 0;
  for_each_entry(matrix, [&](int, int, double) { ++entries; });

  std::ios::sync_with_stdio(false);
  std::cout << "%%MatrixMarket matrix coordinate real symmetric\n"
            << size << ' ' << size << ' ' << entries << '\n';
  for_each_entry(matrix, [](int row, int column, double value) {
    print(row + 1, ' ');
    print(column + 1, ' ');
    print(value, '\n');
  });
}
