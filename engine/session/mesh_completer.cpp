#include "engine/session/mesh_completer.h"

#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/geometry/smooth_normals.h"

namespace kiln {

void MeshCompleter::update(const scene::Items<scene::Mesh>& meshes, const std::stop_token& stop) {
  std::vector<Entry*> open;
  auto next = entries_.begin();
  for (const auto& [id, mesh] : meshes) {
    while (next != entries_.end() && next->first < id) next = entries_.erase(next);
    if (next != entries_.end() && next->first == id && next->second.given != mesh)
      next = entries_.erase(next);
    if (next == entries_.end() || next->first != id) {
      if (!geometry::lacks_normals(*mesh)) continue;
      next = entries_.emplace_hint(next, id, Entry{mesh, nullptr});
    }
    if (!next->second.completed) open.push_back(&next->second);
    ++next;
  }
  entries_.erase(next, entries_.end());

  const size_t grain = 1 + open.size() / (size_t{8} * core_count());
  parallel_for_each(open.size(), grain, [&](size_t index) {
    throw_if_stopped(stop);
    auto mesh = std::make_shared<scene::Mesh>(*open[index]->given);
    mesh->normals = geometry::smooth_normals(*mesh);
    open[index]->completed = std::move(mesh);
  });
}

void MeshCompleter::start(const scene::Items<scene::Mesh>& meshes) {
  if (ahead_.valid() && ahead_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return;
  ahead_ = std::async(std::launch::async, [this, meshes] { update(meshes, {}); });
}

bool MeshCompleter::finish(const scene::Items<scene::Mesh>& meshes, const std::stop_token& stop) {
  ahead_ = {};
  update(meshes, stop);
  return !entries_.empty();
}

void MeshCompleter::put_results_in(scene::Items<scene::Mesh>& meshes) const {
  for (const auto& [id, entry] : entries_) meshes[id] = entry.completed;
}

void MeshCompleter::clear() {
  ahead_ = {};
  entries_.clear();
}

}  // namespace kiln
