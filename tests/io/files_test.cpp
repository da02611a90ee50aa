#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "host/io/atomic_file.hpp"
#include "host/io/file_error.hpp"
#include "host/io/file_list.hpp"
#include "host/io/module.hpp"
#include "tests/io/support.hpp"

namespace felzen::io {
namespace {

using Files = FileTest;

TEST_F(Files, ErrorIsOneLineWithTheName) {
  EXPECT_STREQ(FileError("é \"a\"\nb", "cause").what(), "é \"a\"\\x0ab: cause");
}

TEST_F(Files, UnreadableInputNamesItsCause) {
  EXPECT_TRUE(fails_with([&] { read_image(folder / "absent.png"); }, "absent.png: No such file"));
  EXPECT_TRUE(fails_with([&] { read_image(folder); }, "is a folder"));
  EXPECT_TRUE(refuses("", "empty"));
  EXPECT_TRUE(refuses("<html>Not found</html>", "not an image"));
  EXPECT_TRUE(refuses("\0\0\0\30ftypheic"s, "HEIC"));
}

TEST_F(Files, ContentDecidesTheFormat) {
  EXPECT_EQ(values_of(read_image(save("P2 2 1 255 7 9", "-é 'a'.JPEG"))), (Values{7, 9}));
  EXPECT_TRUE(has_image_extension("a/b.JpEg"));
  EXPECT_FALSE(has_image_extension("a.png/b.txt"));
}

TEST_F(Files, PipeIsReadToItsEnd) {
  const Values pixels = noise(500 * 400, 255);
  const fs::path pipe = folder / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const std::jthread writer(
      [&] { write_file(pipe, "P5 500 400 255\n" + bytes_of<std::uint8_t>(pixels)); });
  EXPECT_EQ(values_of(read_image(pipe)), pixels);
  EXPECT_TRUE(fs::is_fifo(pipe));
}

TEST_F(Files, MaskDropsBlackAndTransparentPixels) {
  const fs::path image = save("P2 3 1 255 1 2 3 P2 3 1 255 4 5 6");
  const auto kept = [&](const std::string& mask) {
    return kept_pixels(read_image(image, {.page = 1, .mask = save(mask, "mask")}));
  };
  EXPECT_EQ(kept("P2 3 1 65535 0 1 256"), (Values{0, 1, 1}));
  EXPECT_EQ(kept("P3 3 1 255 0 0 1 0 0 0 9 0 0"), (Values{1, 0, 1}));
  EXPECT_EQ(kept("P1 3 1 000 P1 3 1 001"), (Values{1, 1, 0}));
  EXPECT_EQ(kept("P7\nWIDTH 3\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n"
                 "\7\0\7\7\0\7"s),
            (Values{0, 1, 0}));
  EXPECT_TRUE(fails_with([&] { kept("P1 1 3 000"); }, "mask: the mask is 1 x 3, but the image is"));
}

TEST_F(Files, AtomicFileAppearsOnlyOnCommit) {
  const fs::path path = save("old", std::string(251, 'n') + ".png");
  {
    const AtomicFile abandoned(path);
    EXPECT_TRUE(abandoned.temporary_path().filename().native().starts_with(".felzen-partial-"));
    EXPECT_EQ(abandoned.temporary_path().extension(), ".png");
    EXPECT_NE(abandoned.temporary_path(), AtomicFile(path).temporary_path());
  }
  EXPECT_EQ(file_count(), 1);
  AtomicFile file(path);
  file.write(std::as_bytes(std::span("new", 3)));
  EXPECT_EQ(content_of(path), "old");
  file.commit();
  EXPECT_EQ(content_of(path), "new");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Files, FailedWriteLeavesNothing) {
  rlimit original{};
  getrlimit(RLIMIT_FSIZE, &original);
  const rlimit small{1000, original.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const auto result =
      fails_with([&] { write_file(folder / "a", std::string(5000, 'x')); }, "a: File too large");
  setrlimit(RLIMIT_FSIZE, &original);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(result);
  EXPECT_TRUE(fails_with([&] { write_file(folder / "no/a", "x"); }, "folder does not exist"));
  EXPECT_TRUE(fails_with([&] { write_file(folder, "x"); }, "is a folder"));
  EXPECT_EQ(file_count(), 0);
}

TEST_F(Files, WritingKeepsLinksAndModes) {
  const fs::path target = folder / "target";
  fs::create_symlink("target", folder / "link");
  const mode_t original = umask(027);
  write_file(folder / "link", "first");
  umask(original);
  EXPECT_EQ(fs::status(target).permissions(), fs::perms{0640});
  fs::permissions(target, fs::perms{0600});
  write_file(folder / "link", "second");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(content_of(target), "second");
  EXPECT_EQ(fs::status(target).permissions(), fs::perms{0600});
}

TEST_F(Files, OpenDescriptorIsAppendedTo) {
  const fs::path log = save("before ");
  FILE* stream = std::fopen(log.c_str(), "a");
  ASSERT_NE(stream, nullptr);
  write_file("/dev/fd/" + std::to_string(fileno(stream)), "after");
  std::fclose(stream);
  EXPECT_EQ(content_of(log), "before after");
}

TEST_F(Files, ListIsTheSameHoweverItWasSaved) {
  const std::vector<fs::path> names{"a b.jpg", "-é "};
  const std::u16string wide = u"\ufeffa b.jpg\r\n-é \r\n";
  const std::string little(reinterpret_cast<const char*>(wide.data()), 2 * wide.size());
  std::string big = little;
  swab(little.data(), big.data(), big.size());
  for (const std::string& text :
       {"a b.jpg\n-é "s, "\ufeffa b.jpg\r\n\r\n \t\r\n-é \r\n\n"s, little, big}) {
    EXPECT_EQ(read_file_list(save(text)), names);
  }
  EXPECT_TRUE(fails_with([&] { read_file_list(save("\xff\xd8\xff\0\x10"s)); }, "is binary"));
  EXPECT_TRUE(fails_with([&] { read_file_list(save(little + "x")); }, "UTF-16"));
}

TEST_F(Files, MissingModuleOrSymbolThrows) {
  EXPECT_THROW(module_symbol("libfelzen_absent.so", "f"), Error);
  EXPECT_THROW(module_symbol("libfelzen_opencv.so", "absent"), Error);
}

}  // namespace
}  // namespace felzen::io
