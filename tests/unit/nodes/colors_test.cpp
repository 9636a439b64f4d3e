#include "tests/unit/nodes/evaluate.h"

namespace kiln::test {
namespace {

const std::string kOrange = "'Color': [0.8, 0.5, 0.2]";

TEST(HueSaturation, HalfATurnGivesTheComplement) {
  EXPECT_THAT((Node{"HueSaturation", "", kOrange + ", 'Hue': 1"}["Color"]),
              is_near({0.2f, 0.5f, 0.8f}));
  EXPECT_THAT((Node{"HueSaturation", "", kOrange + ", 'Saturation': 0, 'Value': 2"}["Color"]),
              is_near(1.6f));
}

TEST(HueSaturation, WrapsANegativeHueSinceBlender43) {
  const std::string inputs = kOrange + ", 'Hue': -1";
  EXPECT_THAT((Node{"HueSaturation", "", inputs, 403}["Color"]), is_near({0.2f, 0.5f, 0.8f}));
  EXPECT_THAT((Node{"HueSaturation", "", inputs, 402}["Color"]), is_near({0.8f, 0.2f, 0.5f}));
}

TEST(ColorModels, SplitAndJoin) {
  EXPECT_THAT((Node{"SeparateColor", "'mode': 'RGB'", kOrange}["Green"]), is_near(0.5f));
  EXPECT_THAT((Node{"SeparateColor", "'mode': 'HSV'", kOrange}["Green"]), is_near(0.75f));
  EXPECT_THAT((Node{"SeparateColor", "'mode': 'HSL'", kOrange}["Green"]), is_near(0.6f));
  EXPECT_THAT((Node{"SeparateHSV", "", kOrange}["H"]), is_near(1 / 12.0f));
  const std::string channels = "'Red': 0.25, 'Green': 0.5, 'Blue': 0.8";
  EXPECT_THAT((Node{"CombineColor", "'mode': 'HSV'", channels}["Color"]),
              is_near({0.6f, 0.8f, 0.4f}));
  EXPECT_THAT((Node{"CombineColor", "'mode': 'HSL'", channels}["Color"]),
              is_near({0.8f, 0.9f, 0.7f}));
}

TEST(Adjustments, FollowTheirFormulas) {
  EXPECT_THAT((Node{"Gamma", "", "'Color': [4, 0, -4], 'Gamma': 0.5"}["Color"]),
              is_near({2, 0, -4}));
  EXPECT_THAT((Node{"Invert", "", kOrange + ", 'Fac': 0.25"}["Color"]),
              is_near({0.65f, 0.5f, 0.35f}));
  EXPECT_THAT((Node{"BrightContrast", "", kOrange + ", 'Contrast': 1"}["Color"]),
              is_near({1.1f, 0.5f, 0}));
  EXPECT_THAT((Node{"RGBToBW", "", "'Color': [0, 1, 0]"}["Val"]), is_near(0.71515f));
}

TEST(Mix, EveryBlendTypeFollowsItsFormula) {
  const std::pair<const char*, Rgb> cases[] = {{"MIX", {0.4f, 0.5f, 1}},
                                               {"MULTIPLY", {0.32f, 0.25f, 0.2f}},
                                               {"ADD", {1.2f, 1, 1.2f}},
                                               {"SUBTRACT", {0.4f, 0, -0.8f}},
                                               {"DARKEN", {0.4f, 0.5f, 0.2f}},
                                               {"LIGHTEN", {0.8f, 0.5f, 1}},
                                               {"SCREEN", {0.88f, 0.75f, 1}},
                                               {"OVERLAY", {0.76f, 0.5f, 0.4f}},
                                               {"SOFT_LIGHT", {0.768f, 0.5f, 0.36f}},
                                               {"LINEAR_LIGHT", {0.6f, 0.5f, 1.2f}},
                                               {"DIFFERENCE", {0.4f, 0, 0.8f}},
                                               {"EXCLUSION", {0.56f, 0.5f, 0.8f}},
                                               {"DIVIDE", {2, 1, 0.2f}},
                                               {"DODGE", {1, 1, 1}},
                                               {"BURN", {0.5f, 0, 0.2f}},
                                               {"HUE", {0.2f, 0.3f, 0.8f}},
                                               {"SATURATION", {0.8f, 0.56f, 0.32f}},
                                               {"COLOR", {0.32f, 0.4f, 0.8f}},
                                               {"VALUE", {1, 0.625f, 0.25f}}};
  for (const auto& [type, expected] : cases) {
    const Node mix = {"MixRGB", std::string("'blend_type': '") + type + "'",
                      "'Fac': 3, 'Color1': [0.8, 0.5, 0.2], 'Color2': [0.4, 0.5, 1]"};
    EXPECT_THAT(mix["Color"], is_near(expected)) << type;
  }
}

TEST(Mix, ClampsOnlyWhenAsked) {
  const std::string inputs =
      "'Factor_Float': 2, 'A_Color': 1, 'B_Color': 3, 'A_Float': 1, 'B_Float': 3";
  EXPECT_THAT((Node{"Mix", "", inputs}["Result_Color"]), is_near(5));
  EXPECT_THAT((Node{"Mix", "'clamp_factor': true", inputs}["Result_Float"]), is_near(3));
  EXPECT_THAT(
      (Node{"Mix", "'clamp_result': true", "'Factor_Float': 1, 'B_Color': 3"}["Result_Color"]),
      is_near(1));
  EXPECT_THAT((Node{"Mix", "'factor_mode': 'NON_UNIFORM'",
                    "'Factor_Vector': [0, 0.5, 2], 'B_Vector': 2"}["Result_Vector"]),
              is_near({0, 1, 4}));
}

TEST(ColorRamp, InterpolatesOrStepsAndHoldsItsEnds) {
  const auto ramp = [](const std::string& interpolate, const std::string& factor) {
    return Node{"ValToRGB",
                "'color_ramp': {'table': [0, 0, 0, 1, 2, 2, 2, 0, 6, 6, 6, 1], 'interpolate': " +
                    interpolate + "}",
                "'Fac': " + factor};
  };
  EXPECT_THAT(ramp("true", "0.75")["Color"], is_near(4));
  EXPECT_THAT(ramp("true", "0.75")["Alpha"], is_near(0.5f));
  EXPECT_THAT(ramp("false", "0.75")["Color"], is_near(2));
  EXPECT_THAT(ramp("false", "9")["Color"], is_near(6));
  EXPECT_THAT(ramp("true", "-9")["Color"], is_near(0));
}

TEST(Curves, ExtrapolateTheirEndSegments) {
  const auto curves = [](const std::string& extrapolate) {
    return "'mapping': {'min': -1, 'max': 1, 'table': [0, 0, 0, 0, 1, 2, 3, 0, 4, 4, 4, 0], "
           "'extrapolate': " +
           extrapolate + "}";
  };
  const std::string vector = "'Vector': [-2, 0.5, 2]";
  EXPECT_THAT((Node{"VectorCurve", curves("true"), vector, 405}["Vector"]), is_near({-1, 3, 5}));
  EXPECT_THAT((Node{"VectorCurve", curves("true"), vector, 500}.reports("Vector")),
              testing::HasSubstr("clip"));
  EXPECT_THAT((Node{"VectorCurve", curves("false"), vector}["Vector"]), is_near({0, 3, 4}));
  EXPECT_THAT((Node{"FloatCurve", curves("true"), "'Value': 0, 'Factor': 0.5"}["Value"]),
              is_near(0.5f));
}

}  // namespace
}  // namespace kiln::test
