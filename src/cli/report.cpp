#include "campaign/exhibit.hpp"
#include "campaign/log.hpp"
#include "campaign/output_folder.hpp"
#include "cli/commands.hpp"
#include "report/escape.hpp"
#include "report/formats.hpp"

namespace redfuzz {
namespace {

enum class ReportForm : std::uint8_t { Html, Json, Junit, Sarif, Markdown, Text };
constexpr auto enum_names(ReportForm /*tag*/) {
  return name_list("html", "json", "junit", "sarif", "markdown", "text");
}

std::string report_text(const Summary& summary, ReportForm form) {
  switch (form) {
    case ReportForm::Html: {
      std::vector<Exhibit> exhibits;
      exhibits.reserve(summary.findings.size());
      for (const Reported& reported : summary.findings) exhibits.push_back(exhibit_of(reported));
      return summary_html(summary, exhibits);
    }
    case ReportForm::Json: return summary_json(summary, Detail::Brief);
    case ReportForm::Junit: return summary_junit(summary);
    case ReportForm::Sarif: return summary_sarif(summary);
    case ReportForm::Markdown: return summary_markdown(summary);
    case ReportForm::Text: break;
  }
  std::string text;
  for (const Reported& reported : summary.findings) text += finding_text(reported);
  for (const Item& item : summary.items) text += item_text(item);
  if (!summary.coverage.empty()) text += printable(coverage_report(summary.coverage));
  return text + closing_text(summary);
}

}  // namespace

ExitCode run_report(const Options& options) {
  const std::string& run = options.paths.front();
  const auto form =
      options.format.empty() ? ReportForm::Html : parse_name<ReportForm>(options.format, "format");
  const std::string text = report_text(load_run(run), form);
  if (options.out.empty() && form != ReportForm::Html) {
    print_result(text);
    return Clean;
  }
  const std::string path = options.out.empty() ? run_folder(run) + "/report.html" : options.out;
  write_file(path, text);
  log_info("wrote " + path);
  return Clean;
}

}  // namespace redfuzz
