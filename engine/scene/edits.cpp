#include "engine/scene/edits.h"

#include "engine/scene/fields.h"

namespace kiln::scene {
namespace {

// Files store these names.
void each_part(auto&& visit) {
  visit("mesh", &Scene::meshes);
  visit("image", &Scene::images);
  visit("material", &Scene::materials);
  visit("light", &Scene::lights);
  visit("object", &Scene::objects);
  visit("world", &Scene::world);
  visit("camera", &Scene::camera);
  visit("settings", &Scene::settings);
  visit("bake", &Scene::bake);
}

constexpr std::string_view kSet = "set";
constexpr std::string_view kRemove = "remove";

void write_head(std::string_view action, const char* kind, Id id, Writer& writer) {
  writer.text(action);
  writer.text(kind);
  writer.word(id);
}

template <typename T>
bool is_default(const T& value, const T& initial) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    // By its bits, since -0 equals 0.
    return std::ranges::equal(std::as_bytes(std::span(&value, 1)),
                              std::as_bytes(std::span(&initial, 1)));
  } else if constexpr (requires { value.empty(); }) {
    return value.empty() && initial.empty();
  } else {
    return false;
  }
}

template <Record Item>
void write_item(const Item& item, Defaults defaults, Writer& writer) {
  if (defaults == Defaults::Written) return writer.value(item);
  static const Item kInitial{};
  Fields<Item>::each([&](const char* name, auto member, auto...) {
    if (is_default(member(item), member(kInitial))) return;
    writer.text(name);
    writer.value(member(item));
  });
  writer.text("");
}

template <typename Item>
void write_part(const char* kind, const Items<Item>& before, const Items<Item>& after,
                Defaults defaults, Writer& writer) {
  auto old = before.begin();
  for (const auto& [id, item] : after) {
    for (; old != before.end() && old->first < id; ++old) {
      write_head(kRemove, kind, old->first, writer);
    }
    if (old != before.end() && old->first == id && (old++)->second == item) continue;
    write_head(kSet, kind, id, writer);
    write_item(*item, defaults, writer);
  }
  for (; old != before.end(); ++old) write_head(kRemove, kind, old->first, writer);
}

// The parts that a scene has one of are too small to be worth comparing.
template <Record Single>
void write_part(const char* kind, const Single& /*before*/, const Single& after, Defaults defaults,
                Writer& writer) {
  write_head(kSet, kind, kNoId, writer);
  write_item(after, defaults, writer);
}

// Few scenes have one, and the files of the others open in releases that cannot bake.
void write_part(const char* kind, const Bake& before, const Bake& after, Defaults defaults,
                Writer& writer) {
  if (before == after) return;
  write_head(kSet, kind, kNoId, writer);
  write_item(after, defaults, writer);
}

template <typename Item>
void apply(bool set, Id id, Reader& reader, Items<Item>& items) {
  if (set) {
    items[id] = std::make_shared<const Item>(reader.read<Item>());
  } else {
    items.erase(id);
  }
}

template <Record Single>
void apply(bool set, Id /*id*/, Reader& reader, Single& single) {
  single = set ? reader.read<Single>() : Single();
}

template <typename Item>
void catch_up_part(Items<Item>& copy, const Items<Item>& items) {
  auto old = copy.begin();
  for (const auto& [id, item] : items) {
    while (old != copy.end() && old->first < id) old = copy.erase(old);
    if (old == copy.end() || old->first != id) {
      copy.emplace_hint(old, id, item);
      continue;
    }
    if (old->second != item) old->second = item;
    ++old;
  }
  copy.erase(old, copy.end());
}

template <Record Single>
void catch_up_part(Single& copy, const Single& single) {
  copy = single;
}

}  // namespace

void catch_up(Scene& copy, const Scene& scene) {
  each_part([&](const char* /*kind*/, auto part) { catch_up_part(copy.*part, scene.*part); });
}

void write_edits(const Scene& before, const Scene& after, Defaults defaults, Writer& writer) {
  each_part([&](const char* kind, auto part) {
    write_part(kind, before.*part, after.*part, defaults, writer);
  });
  writer.text("");
}

void apply_edits(Reader& reader, Scene& scene) {
  for (std::string_view action = reader.text(); !action.empty(); action = reader.text()) {
    if (action != kSet && action != kRemove) Reader::unknown("edit", action);
    const std::string_view kind = reader.text();
    const Id id = reader.word();
    bool known = false;
    each_part([&](std::string_view name, auto part) {
      if (name != kind) return;
      known = true;
      apply(action == kSet, id, reader, scene.*part);
    });
    if (!known) Reader::unknown("kind of item", kind);
  }
}

}  // namespace kiln::scene
