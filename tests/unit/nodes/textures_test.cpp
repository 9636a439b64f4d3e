// "Cycles" marks values measured from its renders in Blender 4.2 and 5.3.

#include "tests/unit/nodes/evaluate.h"

namespace kiln::test {
namespace {

const std::string kPlace = "'Vector': [0.37, -1.21, 2.6], 'W': 0.7, 'Scale': 2";

TEST(Noise, EqualsCyclesInEveryDimension) {
  const auto color = [](const std::string& dimensions) {
    return Node{"TexNoise", "'normalize': true, 'noise_dimensions': '" + dimensions + "'",
                kPlace + ", 'Detail': 2.5, 'Roughness': 0.6, 'Distortion': 0.8"}["Color"];
  };
  EXPECT_THAT(color("1D"), is_near({0.49821f, 0.53871f, 0.30048f}));
  EXPECT_THAT(color("2D"), is_near({0.55667f, 0.49248f, 0.52152f}));
  EXPECT_THAT(color("3D"), is_near({0.43575f, 0.47592f, 0.52230f}));
  EXPECT_THAT(color("4D"), is_near({0.54290f, 0.52745f, 0.47204f}));
}

TEST(Noise, EqualsCyclesInEveryFractal) {
  const auto value = [](const std::string& type) {
    return Node{"TexNoise", "'normalize': true, 'noise_type': '" + type + "'",
                kPlace + ", 'Detail': 2.5, 'Roughness': 0.6, 'Offset': 0.9, 'Gain': 1.4"}["Fac"];
  };
  EXPECT_THAT(value("MULTIFRACTAL"), is_near(0.49181f));
  EXPECT_THAT(value("RIDGED_MULTIFRACTAL"), is_near(0.41488f));
  EXPECT_THAT(value("HYBRID_MULTIFRACTAL"), is_near(0.90913f));
  EXPECT_THAT(value("HETERO_TERRAIN"), is_near(1.0326f));
}

TEST(Noise, RepeatsFarAwayAndStaysBounded) {
  const auto at = [](const std::string& x) {
    return Node{"TexNoise", "", "'Scale': 1, 'Vector': [" + x + ", 0.3, 0.6]"}["Fac"];
  };
  EXPECT_EQ(at("300007.25"), at("7.25"));
  EXPECT_THAT(at("1e38"), is_near(0, 1));
}

TEST(WhiteNoise, EqualsCycles) {
  EXPECT_THAT((Node{"TexWhiteNoise", "", kPlace}["Color"]), is_near({0.2168f, 0.56058f, 0.37001f}));
}

TEST(Voronoi, ColorsEqualCyclesBeforeAndSinceItsHashChanged) {
  const auto color = [](const std::string& dimensions, uint32_t version) {
    return Node{"TexVoronoi", "'voronoi_dimensions': '" + dimensions + "'",
                kPlace + ", 'Randomness': 1", version}["Color"];
  };
  EXPECT_THAT(color("1D", 405), is_near({0.14836f, 0.62293f, 0.54048f}));
  EXPECT_THAT(color("2D", 405), is_near({0.68543f, 0.82499f, 0.13410f}));
  EXPECT_THAT(color("3D", 405), is_near({0.72646f, 0.92683f, 0.80341f}));
  EXPECT_THAT(color("4D", 405), is_near({0.70877f, 0.42835f, 0.18325f}));
  EXPECT_EQ(color("1D", 500), color("1D", 405));
  EXPECT_THAT(color("2D", 500), is_near({0.93323f, 0.72728f, 0.53104f}));
  EXPECT_THAT(color("3D", 500), is_near({0.24686f, 0.54252f, 0.36598f}));
  EXPECT_THAT(color("4D", 500), is_near({0.12114f, 0.44192f, 0.77634f}));
}

TEST(Voronoi, EveryFeatureEqualsCycles) {
  const auto feature = [](const std::string& name) {
    return Node{"TexVoronoi", "'feature': '" + name + "'",
                kPlace + ", 'Detail': 1.5, 'Roughness': 0.5, 'Smoothness': 1, 'Randomness': 1"};
  };
  EXPECT_THAT(feature("F1")["Distance"], is_near(0.82359f));
  EXPECT_THAT(feature("F2")["Distance"], is_near(1.1367f));
  EXPECT_THAT(feature("SMOOTH_F1")["Distance"], is_near(0.66654f));
  EXPECT_THAT(feature("DISTANCE_TO_EDGE")["Distance"], is_near(0.07433f));
  EXPECT_THAT(feature("N_SPHERE_RADIUS")["Radius"], is_near(0.42727f));
}

TEST(Voronoi, ATieGoesToTheLowerCell) {
  const std::string inputs = "'Vector': [2, 3, 0.25], 'Scale': 1";
  EXPECT_THAT((Node{"TexVoronoi", "", "'Vector': [0.5, 1.5, 2.5], 'Scale': 1"}["Position"]),
              is_near({0, 1, 2}));
  EXPECT_THAT(
      (Node{"TexVoronoi", "'feature': 'F2', 'voronoi_dimensions': '2D'", inputs}["Position"]),
      is_near({2, 2, 0}));
}

TEST(Gabor, EqualsCycles) {
  const std::string inputs =
      kPlace +
      ", 'Frequency': 2, 'Anisotropy': 0.5, 'Orientation 2D': 1, 'Orientation 3D': [1, 2, 2]";
  EXPECT_THAT((Node{"TexGabor", "'gabor_type': '2D'", inputs}["Value"]), is_near(0.47347f));
  EXPECT_THAT((Node{"TexGabor", "'gabor_type': '3D'", inputs}["Value"]), is_near(0.35844f));
}

TEST(Wave, EqualsCycles) {
  const Node wave = {
      "TexWave", "",
      kPlace + ", 'Distortion': 3, 'Detail': 2, 'Detail Scale': 1, 'Detail Roughness': 0.5"};
  EXPECT_THAT(wave["Fac"], is_near(0.36017f));
}

TEST(Magic, EqualsCycles) {
  EXPECT_THAT((Node{"TexMagic", "'turbulence_depth': 10", kPlace + ", 'Distortion': 1.2"}["Color"]),
              is_near({0.93891f, 0.015442f, 0.90054f}));
}

TEST(Gradient, StaysWithinZeroAndOne) {
  const auto at = [](const std::string& type, const std::string& vector) {
    return Node{"TexGradient", "'gradient_type': '" + type + "'", "'Vector': " + vector}["Fac"];
  };
  EXPECT_THAT(at("LINEAR", "[7, 0, 0]"), is_near(1));
  EXPECT_THAT(at("QUADRATIC", "[-2, 0, 0]"), is_near(0));
  EXPECT_THAT(at("QUADRATIC_SPHERE", "[0, 0.3, 0.4]"), is_near(0.25f));
  EXPECT_THAT(at("RADIAL", "[0, 1, 0]"), is_near(0.75f));
}

TEST(Checker, AlternatesAcrossZero) {
  const auto at = [](const std::string& vector) {
    return Node{"TexChecker", "",
                "'Scale': 1, 'Color1': 3, 'Color2': 4, 'Vector': " + vector}["Color"];
  };
  EXPECT_THAT(at("[0.5, 0.5, 0]"), is_near(4));
  EXPECT_THAT(at("[-0.5, 0.5, 0]"), is_near(3));
  EXPECT_THAT(at("[-0.5, -0.5, 0]"), is_near(4));
}

TEST(Brick, ShiftsTheJointsOfEverySecondRow) {
  const auto mortar = [](const std::string& vector) {
    return Node{"TexBrick",
                "'offset': 0.5, 'offset_frequency': 2, 'squash': 1, 'squash_frequency': 2",
                "'Scale': 1, 'Mortar Size': 0.1, 'Brick Width': 2, 'Row Height': 1, 'Vector': " +
                    vector}["Fac"];
  };
  EXPECT_THAT(mortar("[1, -1.5, 0]"), is_near(1));
  EXPECT_THAT(mortar("[1, -0.5, 0]"), is_near(0));
  EXPECT_THAT(mortar("[2, -0.5, 0]"), is_near(1));
}

TEST(RadialTiling, EqualsCyclesAlsoWithAFractionOfASide) {
  const auto with_sides = [](const std::string& sides) {
    return Node{
        "RadialTiling", "'normalize': true",
        "'Vector': [1.2, -0.2, 0], 'Roundness': 0.6, 'Sides': " + sides}["Segment Coordinates"];
  };
  EXPECT_THAT(with_sides("5"), is_near({0.88566f, 1.1242f, 0}));
  EXPECT_THAT(with_sides("3.4"), is_near({0.79786f, 0.77321f, 0}));
}

}  // namespace
}  // namespace kiln::test
