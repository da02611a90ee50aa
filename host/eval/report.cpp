#include "host/eval/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/jobs/json.hpp"

namespace felzen::eval {
namespace {

using jobs::Json;

struct Figure {
  const char* key;
  std::string_view heading;
  double value;
  int decimals = 4;
};

using Figures = std::vector<Figure>;

Figures figures(const Optimum& optimum) {
  Figures row;
  if (const auto& rates = optimum.boundary)
    row = {{"f", "F", rates->f()},
           {"precision", "P", rates->precision},
           {"recall", "R", rates->recall}};
  row.insert(row.end(), {{"covering", "covering", optimum.covering},
                         {"pri", "PRI", optimum.pri},
                         {"voi", "VoI", optimum.voi}});
  return row;
}

Figures figures(const Scores& scores) {
  Figures row =
      figures(Optimum{scores.boundary ? std::optional(scores.boundary->rates()) : std::nullopt,
                      scores.covering, scores.pri, scores.voi});
  row.insert(row.end(), {{"segments", "segments", scores.segments, 1},
                         {"boundary_recall", "recall", scores.boundary_recall},
                         {"undersegmentation", "UE", scores.undersegmentation},
                         {"asa", "ASA", scores.asa}});
  if (const auto& e = scores.e)
    row.insert(row.end(),
               {{"e", "E", e->total(), 2}, {"hl", "Hl", e->layout, 2}, {"hr", "Hr", e->region, 2}});
  if (scores.ms) row.push_back({"ms", "ms", *scores.ms, 1});
  return row;
}

Json with_figures(Json object, const Figures& row) {
  for (const Figure& figure : row) object[figure.key] = figure.value;
  return object;
}

using Cells = std::vector<std::string>;

Cells cells(const std::string& title, const Figures& row) {
  Cells line = {title};
  for (const Figure& figure : row)
    line.push_back(fmt::format("{:.{}f}", figure.value, figure.decimals));
  return line;
}

std::string aligned(const std::vector<Cells>& lines) {
  std::vector<std::size_t> widths(lines.front().size());
  for (const Cells& line : lines)
    for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
  std::string text;
  for (const Cells& line : lines) {
    text += fmt::format("{:<{}}", line[0], widths[0]);
    for (std::size_t i = 1; i < line.size(); ++i)
      text += fmt::format("  {:>{}}", line[i], widths[i]);
    text += '\n';
  }
  return text;
}

}  // namespace

std::string to_table(const Evaluation& evaluation) {
  const Summary& summary = evaluation.summary;
  std::vector<Cells> lines = {{"setting"}};
  for (const Figure& figure : figures(summary.settings.front()))
    lines[0].emplace_back(figure.heading);
  for (std::size_t i = 0; i < summary.settings.size(); ++i)
    lines.push_back(cells(describe(evaluation.settings[i]), figures(summary.settings[i])));
  lines.push_back(cells("ODS", figures(summary.ods)));
  lines.push_back(cells("OIS", figures(summary.ois)));
  std::string text =
      fmt::format("{}{} image{}, best covering {:.4f}", aligned(lines), evaluation.images,
                  evaluation.images == 1 ? "" : "s", summary.best_covering);
  if (summary.average_precision) text += fmt::format(", AP {:.4f}", *summary.average_precision);
  return text;
}

std::string to_json(const Evaluation& evaluation) {
  const Summary& summary = evaluation.summary;
  Json json = {{"images", evaluation.images},
               {"ods", with_figures({}, figures(summary.ods))},
               {"ois", with_figures({}, figures(summary.ois))},
               {"best_covering", summary.best_covering}};
  if (summary.average_precision) json["ap"] = *summary.average_precision;
  if (summary.ms) json["ms"] = *summary.ms;
  for (std::size_t i = 0; i < summary.settings.size(); ++i) {
    Json row;
    for (const auto& [name, value] : evaluation.settings[i])
      row["setting"][name] = jobs::to_json(value);
    json["settings"].push_back(with_figures(row, figures(summary.settings[i])));
  }
  if (!evaluation.warnings.empty()) json["warnings"] = evaluation.warnings;
  return jobs::to_line(json);
}

}  // namespace felzen::eval
