// Answers a request to the /process endpoint of UDPipe's REST service.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "pipeline/engine.h"

namespace pydfs {

struct ProcessRequest {
  std::string input;  // tokenizer, conllu, horizontal or vertical
  std::set<std::string> tokenizer_options;
  // A column that is not asked for stays as the input has it.
  bool tag, parse;
  std::string output;  // conllu, horizontal, vertical or plaintext
  std::set<std::string> output_options;
};

// Unknown options are ignored. Throws InputError if `data` cannot be read.
std::string process_request(const Engine& engine, std::string_view data,
                            const ProcessRequest& request);

}  // namespace pydfs
