#include <gmock/gmock.h>

#include <cmath>

#include "engine/base/error.h"
#include "tests/unit/scene/sample_scene.h"

namespace kiln::scene {
namespace {

using testing::ElementsAre;

template <typename Item>
std::string refusal(Item item, void (*spoil)(std::type_identity_t<Item>&)) {
  spoil(item);
  try {
    validated(item);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Validation, NamesTheIndexThatIsOutOfRange) {
  EXPECT_EQ(refusal(quad(), [](Mesh& m) { m.corner_vertices = {0, 1, 4, 3}; }),
            "Mesh \"Quad\": corner_vertices[2] is 4, but there are 4 vertices");
  EXPECT_EQ(refusal(quad(), [](Mesh& m) { m.triangle_corners = {{0, 1, 2}, {0, 2, 9}}; }),
            "Mesh \"Quad\": triangle_corners[5] is 9, but there are 4 corners");
  EXPECT_EQ(refusal(quad(), [](Mesh& m) { m.triangle_faces = {0, 1}; }),
            "Mesh \"Quad\": triangle_faces[1] is 1, but there are 1 faces");
}

TEST(Validation, FindsAWrongIndexAnywhereInALargeMesh) {
  constexpr size_t kCount = 600'003;
  for (const size_t wrong : {size_t{0}, size_t{63}, size_t{1} << 18, kCount - 1}) {
    std::vector<uint32_t> corners(kCount);
    corners[wrong] = UINT32_MAX;
    Mesh mesh = quad();
    mesh.corner_vertices = corners;
    EXPECT_THAT(refusal(mesh, [](Mesh&) {}), testing::HasSubstr("[" + std::to_string(wrong) + "]"));
  }
}

TEST(Validation, CountsMustAgree) {
  EXPECT_EQ(refusal(quad(), [](Mesh& m) { m.normal_domain = Domain::Corner; }),
            "Mesh \"Quad\": normals has 0 entries instead of 4");
  EXPECT_EQ(refusal(quad(), [](Mesh& m) { m.face_slots = {0, 0}; }),
            "Mesh \"Quad\": face_slots has 2 entries instead of 1");
  EXPECT_EQ(refusal(quad(), [](Mesh& m) { m.attributes[0].components = 3; }),
            "Mesh \"Quad\", attribute \"UV\": values has 8 entries instead of 12");
  EXPECT_EQ(refusal(Image(), [](Image& i) { i.floats = {1, 2, 3, 4}; }),
            "Image: 4 values do not make 0 by 0 RGBA pixels");
  EXPECT_EQ(refusal(Object(), [](Object& o) { o.random_ids = {1}; }),
            "Object: random_ids must have one entry for each transform");
}

TEST(Validation, NamesTheFieldAndItsBound) {
  EXPECT_EQ(refusal(Light(), [](Light& l) { l.strength[1] = NAN; }),
            "Light: strength is not a finite number");
  EXPECT_EQ(refusal(Light(), [](Light& l) { l.radius = -0.1f; }),
            "Light: radius is -0.1, but must be at least 0");
  EXPECT_EQ(refusal(Settings(), [](Settings& s) { s.samples = 20'000'000; }),
            "Settings: samples is 20000000, but must be at most 16777216");
  EXPECT_EQ(refusal(Settings(),
                    [](Settings& s) { s.border = {.x = UINT32_MAX, .width = 2, .height = 2}; }),
            "Settings: the border reaches outside the frame");
  EXPECT_EQ(refusal(Camera(), [](Camera& c) { c.right = c.left; }),
            "Camera: its frame has no area");
}

TEST(Validation, AcceptsDefaultsAndEmptyItems) {
  EXPECT_EQ(refusal(Mesh(), [](Mesh&) {}), "accepted");
  EXPECT_EQ(refusal(Image(), [](Image&) {}), "accepted");
  EXPECT_EQ(refusal(Scene(), [](Scene&) {}), "accepted");
}

TEST(Validation, HidesOnlyTheTrianglesThatAreNotFinite) {
  Mesh mesh = quad();
  mesh.positions = {{0, 0, 0}, {1, NAN, 0}, {1, 1, 0}, {0, 1, 0}};
  mesh.attributes[0].values = {0, 0, INFINITY, 0, 1, 1, 0, 1};
  mesh = validated(mesh);
  EXPECT_THAT(std::vector(mesh.triangle_corners.begin(), mesh.triangle_corners.end()),
              ElementsAre(Index3{0, 0, 0}, Index3{0, 2, 3}));
  EXPECT_EQ(mesh.positions[1], (Vec3{0, 0, 0}));
  EXPECT_EQ(mesh.attributes[0].values[2], 0);
}

TEST(Validation, DropsOnlyTheInstancesThatAreNotFinite) {
  Object object;
  object.transforms = {kIdentity, Matrix{NAN}, kIdentity};
  object.random_ids = {1, 2, 3};
  object = validated(object);
  EXPECT_EQ(object.transforms.size(), 2);
  EXPECT_THAT(std::vector(object.random_ids.begin(), object.random_ids.end()), ElementsAre(1, 3));
}

TEST(Validation, NamesAMissingReference) {
  Scene scene = sample_scene();
  check_references(scene);
  scene.meshes.clear();
  EXPECT_THAT([&] { check_references(scene); },
              testing::ThrowsMessage<Error>(
                  testing::StrEq("Object \"Floor\": its mesh 7 is not in the scene")));
}

}  // namespace
}  // namespace kiln::scene
