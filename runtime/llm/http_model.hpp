// A model behind an HTTP endpoint, in any wire format: sends, retries, and tidies the reply.
#pragma once

#include <memory>
#include <string>

#include <hag/model.hpp>
#include "runtime/core/deadline.hpp"
#include "runtime/llm/wire.hpp"
#include "runtime/net/url.hpp"

namespace hag::llm {

struct Endpoint {
  std::string provider;
  std::string model;
  WireFormat format;
  net::Url base_url;
  std::string key;
  std::string key_source;  // Where the key is set, for messages.
  std::string ca_file;
  Secrets secrets;
};

std::shared_ptr<Model> make_http_model(Endpoint endpoint);

}  // namespace hag::llm
