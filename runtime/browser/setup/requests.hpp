// Changes what is done to a context's requests. Each change holds in all of its tabs and frames.
#pragma once

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

// The origin of an address that a script gives as one. Empty stays empty.
Result<std::string> origin_given(const std::string& given);

// Before a page opens, so that a later stub holds for the workers that have started by then.
Result<void> expect_stubs(Context& context);
Result<void> add_stub(Context& context, protocol::Stub stub);
// Those that were added with this very text or pattern, or all. Gives their number.
Result<size_t> remove_stubs(Context& context, const std::optional<Text>& url);

// No step waits for these from now on.
void ignore_requests(Context& context, const Text& url);

// A header replaces one of the same name and origin; with an empty value it only removes that.
Result<void> set_headers(Context& context, const std::vector<ExtraHeader>& headers);
Result<void> add_credentials(Context& context, HttpCredentials credentials);
Result<void> add_proxy_credentials(Context& context, const Proxy& proxy);

// The first address that is opened, unless by a model, says what an empty origin means.
Result<void> note_opening(Context& context, const std::string& url);

// A usage error, which does not quote the value, unless these can be one line of a request or a response.
Result<void> check_header(const std::string& name, const std::string& value);
// The same, and that a request may be given it.
Result<void> check_extra_header(const ExtraHeader& header);

}  // namespace hag::browser
