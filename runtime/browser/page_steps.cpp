// Page's function for each verb.
#include <hag/page.hpp>

namespace hag {
namespace {

template <class T>
Value or_null(std::optional<T> operand) {
  return operand ? Value(std::move(*operand)) : Value();
}

}  // namespace

Result<void> Page::open(std::string url, StepOptions options) {
  return perform({"open", {std::move(url)}, std::move(options)});
}

Result<void> Page::back(StepOptions options) {
  return perform({"back", {}, std::move(options)});
}

Result<void> Page::forward(StepOptions options) {
  return perform({"forward", {}, std::move(options)});
}

Result<void> Page::reload(StepOptions options) {
  return perform({"reload", {}, std::move(options)});
}

Result<void> Page::viewport(int width, int height, StepOptions options) {
  return perform({"viewport", {width, height}, std::move(options)});
}

Result<void> Page::click(Locator target, StepOptions options) {
  return perform({"click", {std::move(target)}, std::move(options)});
}

Result<void> Page::click_at(double x, double y, StepOptions options) {
  return perform({"click at", {x, y}, std::move(options)});
}

Result<void> Page::doubleclick(Locator target, StepOptions options) {
  return perform({"doubleclick", {std::move(target)}, std::move(options)});
}

Result<void> Page::rightclick(Locator target, StepOptions options) {
  return perform({"rightclick", {std::move(target)}, std::move(options)});
}

Result<void> Page::hover(Locator target, StepOptions options) {
  return perform({"hover", {std::move(target)}, std::move(options)});
}

Result<void> Page::drag(Locator target, Locator destination, StepOptions options) {
  return perform({"drag", {std::move(target), std::move(destination)}, std::move(options)});
}

Result<void> Page::mouse_down(Locator target, StepOptions options) {
  return perform({"mouse down", {std::move(target)}, std::move(options)});
}

Result<void> Page::mouse_up(Locator target, StepOptions options) {
  return perform({"mouse up", {std::move(target)}, std::move(options)});
}

Result<void> Page::mouse_move(Locator target, StepOptions options) {
  return perform({"mouse move", {std::move(target)}, std::move(options)});
}

Result<void> Page::fill(Locator target, std::string text, StepOptions options) {
  return perform({"fill", {std::move(target), std::move(text)}, std::move(options)});
}

Result<void> Page::type(std::string text, StepOptions options) {
  return perform({"type", {std::move(text)}, std::move(options)});
}

Result<void> Page::type(std::string text, Locator target, StepOptions options) {
  return perform({"type", {std::move(text), std::move(target)}, std::move(options)});
}

Result<void> Page::press(std::string key, StepOptions options) {
  return perform({"press", {std::move(key)}, std::move(options)});
}

Result<void> Page::press(std::string key, Locator target, StepOptions options) {
  return perform({"press", {std::move(key), std::move(target)}, std::move(options)});
}

Result<void> Page::key_down(std::string key, StepOptions options) {
  return perform({"key down", {std::move(key)}, std::move(options)});
}

Result<void> Page::key_up(std::string key, StepOptions options) {
  return perform({"key up", {std::move(key)}, std::move(options)});
}

Result<void> Page::focus(Locator target, StepOptions options) {
  return perform({"focus", {std::move(target)}, std::move(options)});
}

Result<void> Page::select(Value choice, Locator target, StepOptions options) {
  return perform({"select", {std::move(choice), std::move(target)}, std::move(options)});
}

Result<void> Page::check(Locator target, StepOptions options) {
  return perform({"check", {std::move(target)}, std::move(options)});
}

Result<void> Page::uncheck(Locator target, StepOptions options) {
  return perform({"uncheck", {std::move(target)}, std::move(options)});
}

Result<void> Page::upload(Value files, Locator target, StepOptions options) {
  return perform({"upload", {std::move(files), std::move(target)}, std::move(options)});
}

Result<void> Page::scroll_to(Locator target, StepOptions options) {
  return perform({"scroll to", {std::move(target)}, std::move(options)});
}

Result<void> Page::scroll_down(std::optional<Locator> panel, StepOptions options) {
  return perform({"scroll down", {or_null(std::move(panel))}, std::move(options)});
}

Result<void> Page::scroll_up(std::optional<Locator> panel, StepOptions options) {
  return perform({"scroll up", {or_null(std::move(panel))}, std::move(options)});
}

Result<void> Page::scroll_top(std::optional<Locator> panel, StepOptions options) {
  return perform({"scroll top", {or_null(std::move(panel))}, std::move(options)});
}

Result<void> Page::scroll_bottom(std::optional<Locator> panel, StepOptions options) {
  return perform({"scroll bottom", {or_null(std::move(panel))}, std::move(options)});
}

Result<void> Page::new_tab(std::optional<std::string> url, StepOptions options) {
  return perform({"new tab", {or_null(std::move(url))}, std::move(options)});
}

Result<void> Page::switch_tab(Value tab, StepOptions options) {
  return perform({"switch tab", Value::List{std::move(tab)}, std::move(options)});
}

Result<void> Page::close_tab(StepOptions options) {
  return perform({"close tab", {}, std::move(options)});
}

Result<void> Page::dialog_accept(std::optional<std::string> text, StepOptions options) {
  return perform({"dialog accept", {or_null(std::move(text))}, std::move(options)});
}

Result<void> Page::dialog_dismiss(StepOptions options) {
  return perform({"dialog dismiss", {}, std::move(options)});
}

Result<void> Page::screenshot(std::string path, std::optional<Locator> target, StepOptions options) {
  return perform({"screenshot", {std::move(path), or_null(std::move(target))}, std::move(options)});
}

Result<void> Page::pdf(std::string path, StepOptions options) {
  return perform({"pdf", {std::move(path)}, std::move(options)});
}

Result<void> Page::save_session(std::string path, StepOptions options) {
  return perform({"save session", {std::move(path)}, std::move(options)});
}

Result<void> Page::load_session(std::string path, StepOptions options) {
  return perform({"load session", {std::move(path)}, std::move(options)});
}

Result<void> Page::wait(Duration duration) {
  return perform({"wait", {duration}});
}

}  // namespace hag
