// SARIF 2.1.0, which code hosts show as annotations on source lines.
#include <nlohmann/json.hpp>
#include <set>

#include "model/json.hpp"
#include "report/escape.hpp"
#include "report/formats.hpp"

namespace redfuzz {
namespace {

// In a message, brackets would make a link and braces a placeholder.
Json sarif_message(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '[' || letter == ']' || letter == '\\') escaped += '\\';
    if (letter == '{' || letter == '}') escaped += letter;
    escaped += letter;
  }
  return {{"text", escaped}};
}

Json sarif_location(const Site& site) {
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", uri_of(site.file)}}},
            {"region", {{"startLine", std::max(site.line, 1)}}}}},
          {"message", sarif_message(site.what)}};
}

Json sarif_result(const Reported& reported) {
  // A result has one place; the other side of a race is a related one.
  Json locations = Json::array();
  Json related = Json::array();
  for (const Site& site : reported.finding.sites) {
    if (site.file.empty() || reported.source_file.empty()) continue;  // no file of the user's
    if (locations.empty()) {
      locations.push_back(sarif_location(site));
    } else {
      related.push_back(sarif_location(site));
      related.back()["id"] = related.size();
    }
  }
  const std::string& whole =
      reported.source_file.empty() ? reported.case_file : reported.source_file;
  if (locations.empty() && !whole.empty()) {
    locations.push_back(sarif_location({whole, 1, "the failing kernel"}));
  }
  return {{"ruleId", name_of(reported.finding.kind)},
          {"level", reported.known ? "note" : "error"},
          {"message", sarif_message(finding_text(reported))},
          {"locations", locations},
          {"relatedLocations", related},
          {"baselineState", reported.known ? "unchanged" : "new"},
          {"partialFingerprints", {{"signature/v1", reported.signature}}}};
}

}  // namespace

std::string summary_sarif(const Summary& summary) {
  Json results = Json::array();
  std::set<std::string_view> kinds;
  for (const Reported& reported : summary.findings) {
    results.push_back(sarif_result(reported));
    kinds.insert(name_of(reported.finding.kind));
  }
  for (const Item& item : summary.items) {
    if (item.result != Item::Result::Failed || !item.signature.empty()) continue;
    results.push_back({{"ruleId", *kinds.insert("verdict-changed").first},
                       {"level", "error"},
                       {"message", sarif_message(item.message)},
                       {"locations", Json::array({sarif_location({item.name, 1, "the case"})})},
                       {"baselineState", "new"}});
  }
  Json rules = Json::array();
  for (const std::string_view kind : kinds) {
    rules.push_back({{"id", kind}, {"shortDescription", sarif_message(kind)}});
  }
  Json notifications = Json::array();
  for (const auto& [reason, count] : summary.reasons) {
    notifications.push_back(
        {{"level", "error"},
         {"message", sarif_message(counted(count, "unchecked case") + ": " + reason)}});
  }
  const Json driver = {{"name", "redfuzz"}, {"version", program_version()}, {"rules", rules}};
  const Json invocation = {{"executionSuccessful", summary.exit_code() != NotChecked},
                           {"exitCode", static_cast<int>(summary.exit_code())},
                           {"toolExecutionNotifications", notifications}};
  const Json run = {{"tool", {{"driver", driver}}},
                    {"invocations", Json::array({invocation})},
                    {"results", results}};
  return format_json({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                      {"version", "2.1.0"},
                      {"runs", Json::array({run})}});
}

}  // namespace redfuzz
