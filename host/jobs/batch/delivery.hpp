// Puts an input's outputs in place, and replaces no file that is not its own.
#pragma once

#include "host/jobs/batch/inputs.hpp"
#include "host/jobs/batch/manifest.hpp"
#include "host/jobs/outputs/writer.hpp"

namespace felzen::jobs {

/// Any thread may call it. Refusals are thrown as `FileError`.
class Delivery {
 public:
  Delivery(const BatchJob& job, const Inputs& inputs, Manifest& manifest)
      : job_(job), inputs_(inputs), manifest_(manifest) {}

  /// Fills in the record's outputs, and the states of the files now at their names.
  void locate(FileRecord& record) const;
  /// Refuses what can be refused before any work is done.
  void check(const FileRecord& record) const;
  /// Returns false if the outputs were there already, which
  /// `expect_the_same` asks it to find out even where it may replace them.
  bool deliver(FileRecord& record, const Segmented& segmented, OutputWriter& writer,
               bool expect_the_same);

 private:
  Outputs outputs_of(const FileRecord& record) const;
  bool must_replace(const FileRecord& record, std::size_t output, const io::AtomicFile& staged,
                    bool expect_the_same) const;

  const BatchJob& job_;
  const Inputs& inputs_;
  Manifest& manifest_;
};

}  // namespace felzen::jobs
