#include "engine/shader/subsurface_input.h"

#include "kernel/nodes/all.h"

namespace kiln::shader {

Words subsurface_entry_of(NodeReader& node) {
  const uint32_t method = node.menu("subsurface_method", menu_items(kernel::SubsurfaceMethod{}));
  return node.ir().call(kernel::Opcode::principled_entry,
                        join({node.input("Roughness", 1),
                              node.input("IOR", 1, 1.5f),
                              node.input("Specular IOR Level", 1, 0.5f),
                              node.input("Subsurface IOR", 1, 1.4f),
                              {Word::of_bits(method)}}));
}

}  // namespace kiln::shader
