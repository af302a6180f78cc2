#include "runtime/browser/screencast.hpp"

namespace hag::browser {

Screencast::Screencast(Context& context, std::function<void(std::string jpeg)> on_picture)
    : instance_(context.instance().shared_from_this()), state_(context.shared_state()) {
  instance_->driver().locked([&] { state_->on_picture = std::move(on_picture); });
}

Screencast::~Screencast() {
  film(nullptr);
  instance_->driver().locked([&] { state_->on_picture = nullptr; });
}

void Screencast::film(const TabPtr& tab) {
  if (tab == filmed_) return;
  if (filmed_) instance_->driver().tell(*filmed_, TabCommand::stop_filming);
  if (tab) instance_->driver().tell(*tab, TabCommand::start_filming);
  filmed_ = tab;
}

}  // namespace hag::browser
