// Beast's HTTP parser, the same in every version of Boost.
#pragma once

#include <boost/beast/http/basic_parser.hpp>

namespace hag::net {

template <bool IsRequest>
class BeastParser : public boost::beast::http::basic_parser<IsRequest> {
 protected:
  using Piece = boost::beast::string_view;
  using Code = boost::beast::error_code;

 private:
  // Newer versions demand this. Older ones have nothing to override, and give trailers to on_field_impl.
  // NOLINTNEXTLINE(modernize-use-override)
  virtual void on_trailer_field_impl(boost::beast::http::field, Piece, Piece, Code&) {}
};

}  // namespace hag::net
