#include "host/io/bytes.hpp"
#include "host/jobs/memory.hpp"
#include "tests/io/support.hpp"

namespace felzen::io {
namespace {

class FreeMemory : public FileTest {
 protected:
  void put(const std::string& name, const std::string& content) const {
    fs::create_directories((folder / name).parent_path());
    save(content, name);
  }
};

TEST_F(FreeMemory, IsTheLeastThatTheMachineAndAnyGroupAboveAllow) {
  EXPECT_EQ(jobs::free_memory(folder), std::nullopt);
  put("proc/meminfo", "MemTotal: 900 kB\nMemAvailable:   100 kB\n");
  put("proc/self/cgroup", "0::/job/step\n");
  put("sys/fs/cgroup/job/step/memory.max", "max\n");
  EXPECT_EQ(jobs::free_memory(folder), 102400U);
  put("sys/fs/cgroup/job/memory.max", "50000\n");
  put("sys/fs/cgroup/job/memory.stat", "anon_thp 7\nanon 8000\nfile 40000\n");
  EXPECT_EQ(jobs::free_memory(folder), 42000U);

  // In a container, version 1 names a group whose files are at the top of the mount.
  put("proc/self/cgroup", "5:cpu:/\n4:memory:/docker/abc\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "30000\n");
  put("sys/fs/cgroup/memory/memory.stat", "rss 5\ntotal_rss 1000\n");
  EXPECT_EQ(jobs::free_memory(folder), 29000U);
}

TEST_F(FreeMemory, ACeilingTurnsOvercommittingIntoAnError) {
  const std::size_t room = jobs::free_memory().value_or(0);
  rlimit before{};
  getrlimit(RLIMIT_DATA, &before);
  {
    const jobs::MemoryCeiling ceiling(1);
    EXPECT_NO_THROW(allocate(room / 4));
    EXPECT_THROW(allocate(room * 2), OutOfMemory);
  }
  rlimit after{};
  getrlimit(RLIMIT_DATA, &after);
  EXPECT_EQ(after.rlim_cur, before.rlim_cur);
}

}  // namespace
}  // namespace felzen::io
