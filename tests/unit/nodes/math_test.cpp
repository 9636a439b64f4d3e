#include "kernel/nodes/box_projection.h"
#include "tests/unit/nodes/evaluate.h"

namespace kiln::test {
namespace {

Rgb operate(const char* type, const std::string& operation, float a, float b = 0, float c = 0) {
  return Node{type, "'operation': '" + operation + "'",
              "'Value': " + std::to_string(a) + ", 'Value_001': " + std::to_string(b) +
                  ", 'Value_002': " + std::to_string(c)}["Value"];
}

TEST(Math, UndefinedResultsAreZero) {
  for (const char* operation : {"DIVIDE", "MODULO", "FLOORED_MODULO", "SNAP", "PINGPONG",
                                "LOGARITHM", "SQRT", "INVERSE_SQRT"}) {
    EXPECT_THAT(operate("Math", operation, -2, 0), is_near(0)) << operation;
  }
  EXPECT_THAT(operate("Math", "POWER", -2, 0.5f), is_near(0));
  EXPECT_THAT(operate("Math", "POWER", 0, -1), is_near(0));
}

TEST(Math, NegativeOperandsFollowBlender) {
  EXPECT_THAT(operate("Math", "POWER", -2, -3), is_near(-0.125f));
  EXPECT_THAT(operate("Math", "MODULO", -7, 3), is_near(-1));
  EXPECT_THAT(operate("Math", "FLOORED_MODULO", -7, 3), is_near(2));
  EXPECT_THAT(operate("Math", "WRAP", -7, 4, 1), is_near(2));
  EXPECT_THAT(operate("Math", "PINGPONG", -7, 4), is_near(1));
  EXPECT_THAT(operate("Math", "ROUND", -1.5f), is_near(-1));
  EXPECT_THAT(operate("Math", "SMOOTH_MAX", -1, -1, 3), is_near(-0.5f));
}

TEST(Math, AnUnknownOperationIsReported) {
  EXPECT_THAT((Node{"Math", "'operation': 'ZETA'"}.reports("Value")), testing::HasSubstr("ZETA"));
}

TEST(IntegerMath, RoundsAsItsOperationSays) {
  const char* type = "FunctionNodeIntegerMath";
  EXPECT_THAT(operate(type, "DIVIDE", -7, 2), is_near(-3));
  EXPECT_THAT(operate(type, "DIVIDE_ROUND", -7, 2), is_near(-4));
  EXPECT_THAT(operate(type, "POWER", -3, 5), is_near(-243));
  EXPECT_THAT(operate(type, "LCM", -12, 18), is_near(36));
  EXPECT_THAT(operate(type, "FLOORED_MODULO", 7, 0), is_near(0));
}

TEST(IntegerMath, KeepsAll32BitsAndWrapsAround) {
  const auto exactly = [](const std::string& operation, int a, int b) {
    return Node{"FunctionNodeIntegerMath", "'operation': '" + operation + "'",
                "'Value': " + std::to_string(a) + ", 'Value_001': " + std::to_string(b)}["Value"];
  };
  EXPECT_THAT(exactly("SUBTRACT", 2147483647, 2147483640), is_near(7));
  EXPECT_THAT(exactly("FLOORED_MODULO", -73856093, 97), is_near(95));
  EXPECT_THAT(exactly("MULTIPLY", 65537, 65535), is_near(-1));
  EXPECT_THAT(exactly("MODULO", -2147483647 - 1, -1), is_near(0));
}

TEST(BooleanMath, HasTheRightTruthTables) {
  const std::pair<const char*, std::string> tables[] = {
      {"AND", "0001"},  {"OR", "0111"},  {"NOT", "1100"},   {"NAND", "1110"},  {"NOR", "1000"},
      {"XNOR", "1001"}, {"XOR", "0110"}, {"IMPLY", "1101"}, {"NIMPLY", "0010"}};
  for (const auto& [operation, table] : tables) {
    for (int row = 0; row < 4; ++row) {
      const Node node = {
          "FunctionNodeBooleanMath", std::string("'operation': '") + operation + "'",
          "'Boolean': " + std::to_string(row / 2) + ", 'Boolean_001': " + std::to_string(row % 2)};
      EXPECT_THAT(node["Boolean"], is_near(table[row] == '1' ? 1 : 0)) << operation;
    }
  }
}

TEST(Clamp, OnlyARangeMayBeReversed) {
  const std::string inputs = "'Value': 2, 'Min': 3, 'Max': 1";
  EXPECT_THAT((Node{"Clamp", "'clamp_type': 'RANGE'", inputs}["Result"]), is_near(2));
  EXPECT_THAT((Node{"Clamp", "'clamp_type': 'MINMAX'", inputs}["Result"]), is_near(1));
}

TEST(MapRange, HandlesReversedAndEmptyRanges) {
  const std::string reversed =
      "'Value': 3, 'From Min': 4, 'From Max': 0, 'To Min': 10, 'To Max': 2, 'Steps': 4";
  EXPECT_THAT((Node{"MapRange", "", reversed}["Result"]), is_near(8));
  EXPECT_THAT((Node{"MapRange", "'interpolation_type': 'SMOOTHSTEP'", reversed}["Result"]),
              is_near(8.75f));
  EXPECT_THAT((Node{"MapRange", "", "'From Max': 0, 'To Min': 5"}["Result"]), is_near(0));
  EXPECT_THAT((Node{"MapRange", "'clamp': true",
                    "'Vector': 3, 'From_Max_FLOAT3': [0, 1, 6], 'To_Min_FLOAT3': 5"}["Vector"]),
              is_near({5, 1, 3}));
}

TEST(VectorMath, KeepsComponentsInPlace) {
  const auto with = [](const std::string& operation) {
    return Node{"VectorMath", "'operation': '" + operation + "'",
                "'Vector': [1, -6, 8], 'Vector_001': [0, 4, 3], 'Scale': 9"};
  };
  EXPECT_THAT(with("DIVIDE")["Vector"], is_near({0, -1.5f, 8 / 3.0f}));
  EXPECT_THAT(with("SNAP")["Vector"], is_near({0, -8, 6}));
  EXPECT_THAT(with("CROSS_PRODUCT")["Vector"], is_near({-50, -3, 4}));
  EXPECT_THAT(with("REFRACT")["Vector"], is_near(0));
  EXPECT_THAT(with("DISTANCE")["Value"], is_near(11.22497f));
}

TEST(Mapping, AsATextureUndoesAPoint) {
  const std::string transform =
      ", 'Location': [1, 2, 3], 'Rotation': [1.5707963, 0, 1.5707963], 'Scale': [2, 3, 4]";
  EXPECT_THAT((Node{"Mapping", "'vector_type': 'POINT'", "'Vector': 1" + transform}["Vector"]),
              is_near({5, 4, 6}));
  EXPECT_THAT(
      (Node{"Mapping", "'vector_type': 'TEXTURE'", "'Vector': [5, 4, 6]" + transform}["Vector"]),
      is_near(1));
}

TEST(VectorRotate, TurnsAroundItsCenter) {
  const std::string inputs = "'Vector': [2, 1, 7], 'Center': 1, 'Angle': 1.5707963";
  EXPECT_THAT((Node{"VectorRotate", "'rotation_type': 'Z_AXIS'", inputs}["Vector"]),
              is_near({1, 2, 7}));
  EXPECT_THAT((Node{"VectorRotate", "'invert': true", inputs + ", 'Axis': [0, 0, 9]"}["Vector"]),
              is_near({1, 0, 7}));
  EXPECT_THAT((Node{"VectorRotate", "", inputs}["Vector"]), is_near({2, 1, 7}));
}

TEST(Normal, ComparesDirections) {
  EXPECT_THAT((Node{"Normal", "'outputs.Normal': [0, 3, 4]", "'Normal': [0, 0, 9]"}["Dot"]),
              is_near(0.8f));
}

TEST(CameraSpace, LooksAlongPositiveZ) {
  const auto convert = [](const std::string& kind, const std::string& from, const std::string& to) {
    return Node{
        "VectorTransform",
        "'vector_type': '" + kind + "', 'convert_from': '" + from + "', 'convert_to': '" + to + "'",
        "'Vector': [3, 0, 4]"}["Vector"];
  };
  EXPECT_THAT(convert("POINT", "WORLD", "CAMERA"), is_near({3, 0, 1}));
  EXPECT_THAT(convert("VECTOR", "CAMERA", "OBJECT"), is_near({3, 0, -4}));
  EXPECT_THAT(convert("NORMAL", "CAMERA", "WORLD"), is_near({0.6f, 0, -0.8f}));
  EXPECT_THAT(Node{"CameraData"}["View Vector"], is_near({0.6f, 0, 0.8f}));
}

TEST(BoxProjection, SharesANormalAmongTheSidesItFaces) {
  const auto weights = [](kernel::float3 normal, float blend) {
    const kernel::float3 found = kernel::box_weights(normal, blend);
    return Rgb{found.x, found.y, found.z};
  };
  EXPECT_THAT(weights({0.4f, -0.6f, 0}, 0), is_near({0, 1, 0}));
  EXPECT_THAT(weights({0.4f, -0.6f, 0}, 0.5f), is_near({0.3f, 0.7f, 0}));
  EXPECT_THAT(weights({1, 1, -1}, 0.5f), is_near(1 / 3.0f));
}

}  // namespace
}  // namespace kiln::test
