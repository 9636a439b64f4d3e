#pragma once

// What the rest of the engine may count on: counts agree, indices are in range, every number is
// finite and in its range. Anything else is an Error of kind InvalidArgument that names the
// item, except that bulk data is repaired where Cycles would render on:
// - a triangle with a position that is not finite loses its area;
// - an instance whose transform is not finite is dropped;
// - other mesh data that is not finite becomes zero. Pixels are left to the image loader.

#include <string>

#include "engine/scene/scene.h"

namespace kiln::scene {

Mesh validated(Mesh mesh);
Image validated(Image image);
Material validated(Material material);
Light validated(Light light);
Object validated(Object object);
World validated(World world);
Camera validated(Camera camera);
Settings validated(Settings settings);
Bake validated(Bake bake);
Scene validated(Scene scene);

// Throws unless every item that an object, a light, the world or the bake names is there.
void check_references(const Scene& scene);

// Throws when `count` is past `limit`. `item` is as in `Mesh "Cube"`, `things` as in "triangles".
void check_limit(const std::string& item, size_t count, size_t limit, const char* things);
void check_motion_steps(const std::string& item, size_t steps);
// Refuses a domain that has no size here, and sets values that are not finite to 0.
void validate_attributes(const std::string& item, std::vector<Attribute>& attributes,
                         const std::map<Domain, size_t>& domain_sizes);
std::string label(const char* kind, const std::string& name);

}  // namespace kiln::scene
