#include "serve.hpp"

#include <iostream>
#include <nlohmann/json.hpp>

#include "model/fields.hpp"
#include "model/json.hpp"

namespace redfuzz::adapter {
namespace {

Request request_from(const Json& digest) {
  Json fields;
  for (const Field& field : reduction_fields()) fields[field.name] = digest.at(field.name);
  Request request{fields.get<Reduction>(), digest.at("rows"), digest.at("extent"),
                  digest.at("outputs").at(0).at("identity-bits")};
  for (const auto& [name, value] : digest.at("knobs").items()) {
    request.knobs[name] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return request;
}

Json reply_from(const Answer& answer, const Request& request) {
  switch (answer.kind) {
    case Answer::Kind::Declined: return {{"declined", answer.text}};
    case Answer::Kind::Error: return {{"error", answer.text}};
    case Answer::Kind::Crash: return {{"crash", answer.text}, {"program", answer.program}};
    case Answer::Kind::Kernel: break;
  }
  Json reply{{"language", name_of(answer.language)},
             {"source", answer.text},
             {"program", answer.program},
             {"program-file", answer.program_file}};
  reply["launches"].push_back({{"grid", answer.blocks},
                               {"block", {answer.block.x, answer.block.y, answer.block.z}},
                               {"arguments", Json::array({"in", "out"})}});
  if (answer.copies > 0) {
    reply["buffers"].push_back({{"name", "out"}, {"shape", {request.rows, answer.copies}}});
  }
  return reply;
}

void send(const Json& json) {
  std::cout << json.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n' << std::flush;
}

}  // namespace

int serve(const Compiler& compiler) try {
  const Introduction introduction = compiler.introduce();
  Json declaration = Json::parse(introduction.declaration);
  declaration["protocol"] = 1;
  declaration["version"] = introduction.version;
  send(declaration);
  for (std::string line; std::getline(std::cin, line);) {
    const Json asked = Json::parse(line);
    std::vector<Request> requests;
    for (const Json& digest : asked.is_array() ? asked : Json::array({asked})) {
      requests.push_back(request_from(digest));
    }
    std::vector<Answer> answers;
    try {
      answers = compiler.build(requests);
    } catch (const std::runtime_error& error) {
      answers.assign(requests.size(), {Answer::Kind::Error, error.what()});
    }
    Json replies;
    for (std::size_t i = 0; i < requests.size(); ++i) {
      replies.push_back(reply_from(answers.at(i), requests[i]));
    }
    send(asked.is_array() ? replies : replies.front());
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

}  // namespace redfuzz::adapter
