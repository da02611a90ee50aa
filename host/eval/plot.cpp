#include "host/eval/plot.hpp"

#include <fmt/format.h>

namespace felzen::eval {
namespace {

constexpr double kLeft = 64;
constexpr double kTop = 44;
constexpr double kSide = 440;
constexpr const char* kCurveColour = "#1f5fa8";

double x_of(double recall) { return kLeft + kSide * recall; }
double y_of(double precision) { return kTop + kSide * (1 - precision); }

std::string line(std::span<const PrecisionRecall> points, const char* colour, double width = 1) {
  std::string path;
  for (const auto [precision, recall] : points)
    path += fmt::format("{:.1f},{:.1f} ", x_of(recall), y_of(precision));
  return fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='{}'/>\n", path,
                     colour, width);
}

std::string dot(PrecisionRecall point, const char* colour, double radius) {
  return fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='{}' fill='{}'/>\n", x_of(point.recall),
                     y_of(point.precision), radius, colour);
}

std::string label(double x, double y, std::string_view text, const char* colour = "#222222") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='middle' fill='{}'>{}</text>\n", x, y,
                     colour, text);
}

std::string axes() {
  std::string svg;
  for (int tenth = 0; tenth <= 10; ++tenth) {
    const double at = tenth / 10.0;
    const char* const colour = tenth % 10 ? "#ececec" : "#666666";
    svg += line(std::vector<PrecisionRecall>{{at, 0}, {at, 1}}, colour);
    svg += line(std::vector<PrecisionRecall>{{0, at}, {1, at}}, colour);
    svg += label(x_of(at), y_of(0) + 18, fmt::to_string(at));
    svg += label(x_of(0) - 16, y_of(at) + 4, fmt::to_string(at));
  }
  return svg + label(x_of(0.5), y_of(0) + 40, "Recall") +
         fmt::format("<g transform='translate(22,{}) rotate(-90)'>{}</g>\n", y_of(0.5),
                     label(0, 0, "Precision"));
}

std::string equal_f_line(double f) {
  constexpr int kSteps = 100;
  const double least = f / (2 - f);
  std::vector<PrecisionRecall> points;
  for (int step = 0; step <= kSteps; ++step) {
    const double along = double(step) / kSteps;
    const double recall = least + (1 - least) * along * along;
    points.push_back({f * recall / (2 * recall - f), recall});
  }
  return line(points, "#a9d3ab") +
         label(x_of(1) + 24, y_of(least) + 4, fmt::format("F {}", f), "#3d8041");
}

}  // namespace

std::string precision_recall_svg(const Summary& summary) {
  std::string svg =
      "<svg xmlns='http://www.w3.org/2000/svg' width='560' height='540' viewBox='0 0 560 540' "
      "font-family='sans-serif' font-size='13'>\n<rect width='560' height='540' fill='white'/>\n" +
      axes();
  for (int tenth = 1; tenth < 10; ++tenth) svg += equal_f_line(tenth / 10.0);
  std::vector<PrecisionRecall> curve;
  for (const Scores& scores : summary.settings)
    if (scores.boundary) curve.push_back(scores.boundary->rates());
  svg += line(curve, kCurveColour, 2);
  for (const PrecisionRecall point : curve) svg += dot(point, kCurveColour, 3);
  const auto mark = [&](const char* name, const Optimum& optimum, const char* colour, double at) {
    if (!optimum.boundary) return;
    svg += dot(*optimum.boundary, colour, 5) +
           label(x_of(at), kTop - 14, fmt::format("{} F = {:.3f}", name, optimum.boundary->f()),
                 colour);
  };
  mark("ODS", summary.ods, "#c8401e", 0.33);
  mark("OIS", summary.ois, "#7b3fa0", 0.67);
  return svg + "</svg>\n";
}

}  // namespace felzen::eval
