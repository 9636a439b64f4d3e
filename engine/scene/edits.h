#pragma once

// The difference between two scenes, as a file or a message to the worker holds it.

#include "engine/scene/encoding.h"
#include "engine/scene/scene.h"

namespace kiln::scene {

// Fields at their default make up most of a small item. A file has them all the same, so that it
// does not depend on the defaults of the release that reads it.
enum class Defaults { Written, Omitted };

// Writes the edits that turn `before` into `after`. Items that they share are left out.
void write_edits(const Scene& before, const Scene& after, Defaults defaults, Writer& writer);

// Makes `copy` equal to `scene`. Where they share most items, that is far quicker than assigning.
void catch_up(Scene& copy, const Scene& scene);

// Applies edits, without validating the items.
void apply_edits(Reader& reader, Scene& scene);

}  // namespace kiln::scene
