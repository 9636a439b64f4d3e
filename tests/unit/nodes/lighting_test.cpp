// "Cycles" marks values measured from its renders in Blender 4.2 and 5.3.

#include "tests/unit/nodes/evaluate.h"

namespace kiln::test {
namespace {

using testing::HasSubstr;

const std::string kAside = "'Vector': [0.6, 0.64, 0.48]";
const std::string kAtSun = "'Vector': [0, 0.87758256, 0.47942554]";

Node sky(const std::string& type, const std::string& inputs, uint32_t version = 503,
         const std::string& sun = "'sun_elevation': 0.5, 'sun_disc': true") {
  return {"TexSky", "'sky_type': '" + type + "', 'altitude': 100, 'sun_size': 0.02, " + sun, inputs,
          version};
}

TEST(Sky, EveryPhysicalModelAndItsSunEqualCycles) {
  EXPECT_THAT(sky("NISHITA", kAside, 402)["Color"], is_near({2.5432f, 3.4138f, 5.0613f}, 5e-3f));
  EXPECT_THAT(sky("NISHITA", kAtSun, 402)["Color"], is_near({557520, 441380, 311110}, 500));
  EXPECT_THAT(sky("SINGLE_SCATTERING", kAside)["Color"],
              is_near({2.5501f, 3.4225f, 5.0711f}, 5e-3f));
  EXPECT_THAT(sky("SINGLE_SCATTERING", kAtSun)["Color"], is_near({557630, 441390, 311060}, 500));
  EXPECT_THAT(sky("MULTIPLE_SCATTERING", kAside)["Color"],
              is_near({2.5962f, 4.6857f, 8.4101f}, 5e-3f));
  EXPECT_THAT(sky("MULTIPLE_SCATTERING", kAtSun)["Color"], is_near({590810, 482130, 339380}, 500));
}

TEST(Sky, ASunPastTheZenithIsOnTheOtherSide) {
  const std::string over_the_top =
      "'sun_elevation': 2.6415927, 'sun_rotation': 3.1415927, 'sun_disc': true";
  EXPECT_THAT(sky("SINGLE_SCATTERING", kAtSun, 503, over_the_top)["Color"],
              is_near({557630, 441390, 311060}, 500));
}

TEST(Sky, TheDiscCanBeTurnedOff) {
  EXPECT_LT(sky("SINGLE_SCATTERING", kAtSun, 503, "'sun_elevation': 0.5")["Color"][0], 1000);
}

TEST(Sky, PreethamEqualsCycles) {
  const std::string sun = "'turbidity': 3, 'sun_direction': [0, 0.6, 0.8]";
  EXPECT_THAT(sky("PREETHAM", kAside, 503, sun)["Color"],
              is_near({0.55316f, 0.74299f, 1.1995f}, 1e-3f));
}

TEST(Spectra, EqualCycles) {
  EXPECT_THAT((Node{"Blackbody", "", "'Temperature': 3000"}["Color"]),
              is_near({1.7708f, 0.84429f, 0.27222f}, 1e-3f));
  EXPECT_THAT((Node{"Wavelength", "", "'Wavelength': 587.5"}["Color"]),
              is_near({0.80909f, 0.20006f, 0}, 1e-3f));
  EXPECT_THAT((Node{"Wavelength", "", "'Wavelength': 1e9"}["Color"]), is_near(0));
}

Node ies(const std::string& numbers, const std::string& vector) {
  return {"TexIES", "'ies': 'IESNA\\r\\n[TEST] 5\\r\\nTILT=" + numbers + "'",
          "'Vector': " + vector};
}

TEST(Ies, UnfoldsAQuadrantAndIsDarkOutsideItsAngles) {
  const std::string data =
      "NONE\\r\\n1,1000,2, 3 2 1 2 0 0 0\\r\\n1 1 40\\r\\n0 45 90 0 90 1 10 1 1 30 1";
  constexpr float kScale = 2 * 0.070665f;
  EXPECT_THAT(ies(data, "[0, 1, -1]")["Fac"], is_near(10 * kScale));
  EXPECT_THAT(ies(data, "[1, 0, -1]")["Fac"], is_near(30 * kScale));
  EXPECT_THAT(ies(data, "[-1, 0, -1]")["Fac"], is_near(30 * kScale));
  EXPECT_THAT(ies(data, "[1, 0, 1]")["Fac"], is_near(0));
}

TEST(Ies, SkipsTiltData) {
  const std::string data = "INCLUDE\\n1 2 0 90 1 1\\n1 1000 1 2 1 1 2 0 0 0 1 1 40 0 180 0 100 100";
  EXPECT_THAT(ies(data, "[1, 2, 3]")["Fac"], is_near(7.0665f));
}

TEST(Ies, BadAndMissingDataAreReported) {
  EXPECT_THAT(ies("NONE\\n1 1000 1 9999 1 1 2", "1").reports("Fac"),
              HasSubstr("number is missing"));
  EXPECT_THAT(ies("NONE\\n1 1 1 2 1 1 2 0 0 0 1 1 4 90 0 0 1 1", "1").reports("Fac"),
              HasSubstr("ascend"));
  EXPECT_THAT((Node{"TexIES", "'mode': 'EXTERNAL', 'filepath': '//a.ies'"}.reports("Fac")),
              HasSubstr("//a.ies"));
  EXPECT_THAT((Node{"TexIES", "", "'Vector': [1, 2, 3]"}["Fac"]), is_near(100, 1e-3f));
}

TEST(LightFalloff, UndoesTheInverseSquareAtADistanceOfTwo) {
  const Node falloff = {"LightFalloff", "", "'Strength': 10, 'Smooth': 1"};
  EXPECT_THAT(falloff["Quadratic"], is_near(8));
  EXPECT_THAT(falloff["Linear"], is_near(16));
  EXPECT_THAT(falloff["Constant"], is_near(32));
}

}  // namespace
}  // namespace kiln::test
