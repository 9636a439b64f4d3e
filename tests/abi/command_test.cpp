#include <cstring>

#include "engine/base/files.h"
#include "engine/base/install.h"
#include "engine/base/process.h"
#include "tests/abi/host.h"
#include "tests/unit/base/scratch_folder.h"

namespace host {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

MATCHER_P2(Exits, code, output, "") {
  *result_listener << arg.describe() << " and printed\n" << arg.output;
  return arg.code == code && testing::Matches(output)(arg.output);
}

class Command : public testing::Test {
 protected:
  Command() { ok(kiln_scene_save(Scene().get(), scene.c_str())); }

  static kiln::ProcessResult run(std::vector<std::string> words) {
    words.insert(words.begin(), kiln::kiln_program().string());
    return kiln::run_process({.command = words});
  }

  // Five repeats of two kernels, which are 2% apart from one repeat to the next times `noise`.
  std::string bench_file(const std::string& name, double trace, double shade, double noise = 1,
                         int samples = 4) {
    const auto timing = [&](const std::string& kind, const std::string& what, double seconds) {
      std::string list;
      for (const int step : {0, 2, -1, 1, -2}) {
        list += (list.empty() ? "" : ",") + std::to_string(seconds * (1 + 0.02 * noise * step));
      }
      return R"({"kind": ")" + kind + R"(", "name": ")" + what + R"(", "seconds": [)" + list + "]}";
    };
    kiln::write_file(folder / name,
                     R"({"format": "kiln-bench", "version": 1, "kiln": "", "revision": "",
        "device": "", "device_name": "", "driver": "", "toolkit": "", "repeats": 5,
        "scenes": [{"name": "a.kiln", "width": 8, "height": 8, "samples": )" +
                         std::to_string(samples) + R"(, "timings": [)" +
                         timing("phase", "render", trace + shade) + "," +
                         timing("kernel", "trace", trace) + "," + timing("kernel", "shade", shade) +
                         "]}]}");
    return folder / name;
  }

  kiln::ScratchFolder folder;
  std::string scene = folder / "=a.kiln";
  std::string picture = folder / "out.pfm";
};

TEST_F(Command, ListsTheCpu) {
  EXPECT_THAT(run({"devices"}),
              Exits(0, testing::AnyOf(testing::StartsWith("cpu "), HasSubstr("\ncpu "))));
}

TEST_F(Command, RendersAFile) {
  ASSERT_THAT(run({"render", scene, "-o", picture, "--samples", "010"}),
              Exits(0, HasSubstr("| Sample 10/10\n")));
  const std::string header = "PF\n64 32\n-1.0\n";
  const std::string file = kiln::read_file(picture);
  ASSERT_THAT(file, StartsWith(header));
  ASSERT_EQ(file.size(), header.size() + size_t{64} * 32 * 12);
  Rgba left{};
  std::memcpy(left.data(), &file[header.size() + size_t{12} * (16 * 64 + 16)], 12);
  EXPECT_THAT(left, IsColor(1, 0, 0));
}

TEST_F(Command, TakesASizeHoweverItIsTyped) {
  for (const char* size : {"32", "32x16", "32X16", "32 x 16", "32×16", "50%"}) {
    ASSERT_THAT(run({"render", scene, "-o", picture, "-q", "--size", size}),
                Exits(0, testing::IsEmpty()));
    EXPECT_THAT(kiln::read_file(picture), StartsWith("PF\n32 16\n")) << size;
  }
}

TEST_F(Command, NamesTheCauseAndSavesNothing) {
  const std::string whole = kiln::read_file(scene);
  kiln::write_file(folder / "cut.kiln", whole.substr(0, whole.size() / 2));
  const auto fails = [](const std::string& words) {
    return Exits(1, AllOf(HasSubstr(words), Not(HasSubstr("Sample "))));
  };
  EXPECT_THAT(run({"render", folder / "cut.kiln", "-o", picture}), fails("is cut off"));
  EXPECT_THAT(run({"render", folder / "none.kiln", "-o", picture}), fails("No such file"));
  EXPECT_THAT(run({"render", scene, "-o", picture, "-d", "toaster"}), fails("toaster"));
  EXPECT_THAT(run({"render", scene, "-o", picture, "--tracing", "rtx"}),
              fails("auto, software or hardware"));
  EXPECT_THAT(run({"bench", "tracers", scene, "-d", "cpu"}), fails("Only a GPU has two tracers"));
  EXPECT_THAT(run({"render", scene, "-o", picture, "-s", "0"}), fails("samples is 0"));
  EXPECT_THAT(run({"render", scene, "-o", picture, "-s", "1e3"}), fails("a whole number"));
  EXPECT_THAT(run({"render", scene, "-o", picture, "--size", "4K"}), fails("like 960"));
  EXPECT_THAT(run({"render", scene, "-o", folder / "no/out.pfm"}), fails(folder / "no/out.pfm"));
  EXPECT_THAT(run({"render", scene, "-o", folder / "out.what"}), fails("out.what"));
  EXPECT_THAT(run({"render", scene}), Exits(2, HasSubstr("--output")));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

TEST_F(Command, BenchWritesWhatCompareReads) {
  const std::string result = folder / "result.json";
  ASSERT_THAT(run({"bench", scene, "-r", "3", "-o", result}), Exits(0, HasSubstr("3/3")));
  EXPECT_THAT(run({"bench", "compare", result, result}), Exits(0, ContainsRegex("kernel +trace")));
  ASSERT_EQ(run({"bench", scene, "-r", "2", "-o", folder / "result.CSV"}).code, 0);
  EXPECT_THAT(kiln::read_file(folder / "result.CSV"),
              HasSubstr(",\"'=a.kiln\",64,32,4,phase,\"render\",2,"));
}

TEST_F(Command, CompareTellsASlowdownFromNoise) {
  const auto compare = [&](double trace, double shade, double noise = 1) {
    return run(
        {"bench", "compare", bench_file("a", 1, 1, noise), bench_file("b", trace, shade, noise)});
  };
  EXPECT_THAT(compare(1.4, 1), Exits(1, HasSubstr("Kernels that changed: trace\n")));
  EXPECT_THAT(compare(1.4, 1, 10), Exits(0, Not(HasSubstr("changed"))));
  EXPECT_THAT(compare(1.04, 1, 0), Exits(0, Not(HasSubstr("changed"))));
  EXPECT_THAT(compare(1, 0.6), Exits(0, HasSubstr("Kernels that changed: shade\n")));
  EXPECT_THAT(compare(1.4, 0.6), Exits(0, HasSubstr("Kernels that changed: trace, shade\n")));
}

TEST_F(Command, CompareLetsBisectSkipWhatItCannotJudge) {
  const std::string before = bench_file("a", 1, 1);
  EXPECT_THAT(run({"bench", "compare", before, bench_file("b", 1, 1, 1, 8)}),
              Exits(125, HasSubstr("sample count")));
  EXPECT_THAT(run({"bench", "compare", before, scene}), Exits(125, HasSubstr("is not the JSON")));
  EXPECT_THAT(run({"bench", "compare", before, folder / "none"}),
              Exits(125, HasSubstr("No such file")));
}

}  // namespace
}  // namespace host
