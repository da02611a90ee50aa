#include "host/jobs/batch/delivery.hpp"

#include "host/io/decode.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRemedy =
    "; use another output folder, or pass --overwrite to replace it";

bool same_content(const fs::path& a, const fs::path& b) {
  constexpr std::size_t kBytesAtOnce = std::size_t{1} << 20;
  if (!fs::is_regular_file(a) || fs::file_size(a) != fs::file_size(b)) return false;
  return io::read_file(a, [&](const io::FileReader& one) {
    const io::FileReader other(b);
    for (std::size_t at = 0; at < one.size(); at += kBytesAtOnce)
      if (one.part(at, kBytesAtOnce).text() != other.part(at, kBytesAtOnce).text()) return false;
    return true;
  });
}

// As a power cut or a broken copy leaves it. Unlike an edited file, it holds nobody's work.
bool is_wrecked(const fs::path& path) {
  if (!fs::is_regular_file(path)) return false;
  if (!io::has_image_extension(path)) return fs::is_empty(path);
  const io::FileBytes bytes = io::read_bytes(path);
  try {
    io::naming_file(path, [&] { io::decode(bytes, {.page = 0}); });
    return false;
  } catch (const io::NoMemoryForFile&) {
    throw;
  } catch (const io::FileError&) {
    return true;
  }
}

io::FileError refusal(const fs::path& output, const Owner& owner) {
  std::string cause = owner.was_output ? "was edited, or may have been made from another file"
                                       : "exists, and no manifest records it";
  if (owner.kind == Owner::Kind::other_input) cause = "was made from another file, " + owner.source;
  return {output, cause + std::string(kRemedy)};
}

}  // namespace

Outputs Delivery::outputs_of(const FileRecord& record) const {
  Outputs outputs = job_.suffixes;
  for (fs::path* name : outputs.names())
    if (!name->empty()) *name = (job_.output / record.input.relative).concat(name->native());
  return outputs;
}

void Delivery::locate(FileRecord& record) const {
  for (const fs::path& output : outputs_of(record).files(job_.settings.variants)) {
    record.outputs.push_back(record.input.relative.parent_path() / output.filename());
    record.output_states.push_back(output_state(output));
  }
}

void Delivery::check(const FileRecord& record) const {
  std::vector<fs::path> inputs = job_.settings.reading.files_read_with(record.input.path);
  for (std::size_t i = 0; i < record.outputs.size(); ++i) {
    const fs::path output = job_.output / record.outputs[i];
    const bool exists = !record.output_states[i].empty();
    const bool may_be_input = inputs_.may_hold(output);
    if (may_be_input) inputs.push_back(output);
    if (exists || may_be_input) check_replacements({&output, 1}, inputs);
    if (!exists || job_.overwrite) continue;
    const Owner owner = manifest_.owner_of(record, i);
    if (owner.kind == Owner::Kind::other_input) throw refusal(output, owner);
  }
}

bool Delivery::must_replace(const FileRecord& record, std::size_t output,
                            const io::AtomicFile& staged, bool expect_the_same) const {
  if (record.output_states[output].empty()) return true;
  const auto is_the_same = [&] { return same_content(staged.path(), staged.temporary_path()); };
  if (expect_the_same && is_the_same()) return false;
  if (job_.overwrite) return true;
  const Owner owner = manifest_.owner_of(record, output);
  if (owner.kind == Owner::Kind::this_input) return true;
  // A copied output folder has new times, and a killed run of version 1 left files unrecorded.
  if (owner.kind == Owner::Kind::unknown && is_the_same()) return false;
  if (owner.was_output && is_wrecked(staged.path())) return true;
  throw refusal(staged.path(), owner);
}

bool Delivery::deliver(FileRecord& record, const Segmented& segmented, OutputWriter& writer,
                       bool expect_the_same) {
  fs::create_directories((job_.output / record.input.relative).parent_path());
  io::StagedFiles staged;
  writer.stage(outputs_of(record), segmented, staged);
  // Looks again, as another run may have written here meanwhile.
  for (std::size_t i = 0; i < staged.size(); ++i)
    record.output_states[i] = output_state(staged[i].path());
  std::vector<std::size_t> replaced;
  for (std::size_t i = 0; i < staged.size(); ++i)
    if (must_replace(record, i, staged[i], expect_the_same)) replaced.push_back(i);

  // The line comes first, so that a killed run leaves no output whose source is unknown.
  for (const std::size_t i : replaced)
    record.output_states[i] = output_state(staged[i].temporary_path());
  manifest_.add(record);
  const std::vector<std::string> recorded = record.output_states;
  for (const std::size_t i : replaced) {
    staged[i].commit();
    record.output_states[i] = output_state(staged[i].path());
  }
  // Object stores rename by copying, which changes the time.
  if (record.output_states != recorded) manifest_.add(record);
  return !replaced.empty();
}

}  // namespace felzen::jobs
