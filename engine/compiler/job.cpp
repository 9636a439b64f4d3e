#include "engine/compiler/job.h"

#include <nlohmann/json.hpp>

namespace kiln::compiler {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, library, entry, files, options, ptx)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, failure, log, image, cuda_version, architectures)

namespace {

constexpr int kFormat = 1;

// MessagePack, because cubins and file names are not always UTF-8, as JSON's strings must be.
std::string pack(nlohmann::json message) {
  message["format"] = kFormat;
  std::string bytes;
  nlohmann::json::to_msgpack(message, bytes);
  return bytes;
}

template <typename Message>
std::optional<Message> unpack(std::string_view bytes) try {
  const auto message = nlohmann::json::from_msgpack(bytes);
  if (message.at("format") != kFormat) return std::nullopt;
  return message.get<Message>();
} catch (const nlohmann::json::exception&) {
  return std::nullopt;
}

}  // namespace

std::string encode(const Job& job) { return pack(job); }
std::string encode(const Outcome& outcome) { return pack(outcome); }
std::optional<Job> decode_job(std::string_view bytes) { return unpack<Job>(bytes); }
std::optional<Outcome> decode_outcome(std::string_view bytes) { return unpack<Outcome>(bytes); }

}  // namespace kiln::compiler
