// Steps for selects, boxes and file inputs.
#include <fmt/format.h>

#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/context/remote.hpp"
#include "runtime/browser/hosts/host.hpp"
#include "runtime/browser/input/field.hpp"
#include "runtime/browser/input/pointer.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/confinement.hpp"
#include "runtime/core/locators.hpp"

namespace hag::browser {
namespace {

// One move of a person's, as a step of its own, which waits for what the one before set off.
Result<void> make_move(StepRun& run, const Value& move) {
  const Value target = referenced(move["ref"].text_or_empty());
  Step step = move["move"] == "click"   ? Step{"click", {target}}
              : move["move"] == "press" ? Step{"press", {move["text"]}}
                                        : Step{"fill", {target, move["text"]}};
  step.options.within = run.deadline.remaining();
  HealRequests none;
  StepRun part(run.context, step, none, false);
  return find_verb(step.verb)->perform(part);
}

// runtime/injected/input/dropdown.ts says what to do next.
Result<void> choose_from_dropdown(StepRun& run, Search& search) {
  const Local control{search.last_frame()};
  for (;;) {
    Value move;
    HAG_TRY(search.retry([&]() -> Result<void> {
      HAG_TRY(await_loaded(run.context, control.frame, run.deadline));
      move = HAG_TRY(search.call(control, "nextChoosingMove"));
      return {};
    }));
    if (move["move"] == "done") return {};
    Result<void> made = make_move(run, move);
    if (made) continue;
    // The control was found, so this is no case for healing.
    made.error().hints.insert(made.error().hints.begin(),
                              std::exchange(made.error().message, "cannot choose from " + search.subject()));
    return made.map_error(protocol::without_code);
  }
}

Result<void> select(StepRun& run) {
  const std::vector<std::string> choices = texts_of(run.operand(0));
  Search search(run, 1);
  const Params details = {{"choices", Value::List(choices.begin(), choices.end())}, {"by", run.option("by")}};
  const Entry entry{"prepareSelect", details, choices};
  if (HAG_TRY(enter_into(run, search, entry)) != Entered::dropdown) return {};
  return choose_from_dropdown(run, search);
}

template <bool Checked>
Result<void> set_box(StepRun& run) {
  Search search(run, 0);
  const FrameRef top = top_of(HAG_TRY(run.context.tab()));
  const int document = HAG_TRY(run.context.state_of(top)).document;
  const Params wanted = {{"checked", Checked}};
  // A half-ticked box may take two clicks.
  for (int clicks = 0; clicks < 2; ++clicks) {
    if (!HAG_TRY(make_gesture(run, search, click_gesture(run, wanted)))) return {};
    // A box that submits its form has done its job.
    const auto after = run.context.state_of(top);
    if (!after || after->document != document || HAG_TRY(search.run("awaitChecked", wanted)).value.is_true())
      return {};
  }
  return failure(search.subject() + " stays half-ticked");
}

// The browser would take a path that names nothing, and give the page an empty file.
Result<Value::List> files_to_upload(const StepRun& run) {
  Value::List files;
  for (const std::string& name : texts_of(run.operand(0))) {
    const std::filesystem::path path = run.input_path(name);
    HAG_TRY(require_access(path));
    std::error_code problem;
    if (!exists(path, problem)) {
      return failure(fmt::format("cannot upload {}: there is no such file", path.string()),
                     {"a script's files are found relative to the script"});
    }
    files.emplace_back(path.string());
  }
  return files;
}

// The browser would hand a page a folder as a file that cannot be read, and drop all but one folder.
Result<void> check_folders(StepRun& run, const protocol::Node& input, const Value::List& files) {
  const protocol::Evaluation takes_folder = HAG_TRY(run.context.driver().evaluate(
      input.session, {"input.webkitdirectory", {{"input", input}}}, with_grace(run.deadline)));
  const auto folder = std::ranges::find_if(files, [](const Value& file) {
    std::error_code ignored;
    return std::filesystem::is_directory(file.as_text(), ignored);
  });
  if (takes_folder.value.is_true()) {
    if (files.size() != 1 || folder == files.end()) return failure("the input takes one folder, and no file");
  } else if (folder != files.end()) {
    return failure(
        fmt::format("cannot upload {}: it is a folder, and the input takes files", folder->as_text()));
  }
  return {};
}

Result<void> give_files(StepRun& run, const FrameRef& frame, const protocol::Node& input,
                        const Value::List& files) {
  HAG_TRY(check_folders(run, input, files));
  const int moves = HAG_TRY(run.context.state_of(top_of(frame.tab))).moves;
  if (is_remote(run.context)) {
    HAG_TRY(send_files(run.context, frame, input, files, run.load_deadline()));
  } else {
    Value::List readable;
    for (const Value& file : files)
      readable.emplace_back(HAG_TRY(run.context.instance().host()->hand_over(file.as_text())).string());
    HAG_TRY(run.context.driver().set_files(input, readable, with_grace(run.deadline)));
  }
  HAG_TRY(finish_navigation(run.context, frame, moves, run.load_deadline()));
  return {};
}

Result<void> upload_through_chooser(StepRun& run, Search& search, const FrameRef& frame,
                                    const Value::List& files) {
  auto& driver = run.context.driver();
  const std::string session = HAG_TRY(run.context.state_of(frame)).session;
  driver.locked([&] { frame.tab->file_chooser.reset(); });
  HAG_TRY(driver.await(driver.intercept_file_chooser(session, true), run.deadline));
  const Result<bool> clicked = make_gesture(run, search, click_gesture(run));
  const bool opened =
      clicked && driver.wait_until([&] { return frame.tab->file_chooser.has_value(); }, run.deadline);
  driver.intercept_file_chooser(session, false);
  HAG_TRY(clicked);
  if (run.deadline.is_cancelled()) return interrupted();
  if (!opened) return failure(search.subject() + " is not a file input, and clicking it asked for no file");

  const protocol::FileChooser chooser = driver.locked([&] { return *frame.tab->file_chooser; });
  if (chooser.input.id == 0)
    return failure(search.subject() + " asks for files with `showOpenFilePicker`, which cannot be answered");
  if (files.size() > 1 && !chooser.takes_many) return failure(search.subject() + " takes only one file");
  HAG_TRY(give_files(run, frame, chooser.input, files));
  return {};
}

Result<void> upload(StepRun& run) {
  const Value::List files = HAG_TRY(files_to_upload(run));
  Search search(run, 1);
  std::optional<FrameRef> opener;
  HAG_TRY(search.retry([&]() -> Result<void> {
    const Local target = HAG_TRY(search.local());
    const Value input = HAG_TRY(search.call(target, "prepareUpload", {{"count", files.size()}}));
    if (input.is_null()) {
      opener = target.frame;
      return {};
    }
    if (files.empty()) return apply_plan(run, target.frame);
    const protocol::Node node = HAG_TRY(node_of(run.context, target.frame, input.as_text(), run.deadline));
    return give_files(run, target.frame, node, files);
  }));
  return opener ? upload_through_chooser(run, search, *opener, files) : Result<void>();
}

}  // namespace

std::vector<Verb> form_verbs() {
  using enum Trait;
  return {
      {"select",
       {{"choice", Accepts::choices, OperandRole::choice},
        {"target", Accepts::locator, OperandRole::target, "from"}},
       {{"by", Accepts::text}},
       select,
       replaces | lockable},
      {"check", {target_operand}, {}, set_box<true>, ticks | lockable},
      {"uncheck", {target_operand}, {}, set_box<false>, unticks | lockable},
      {"upload",
       {{"files", Accepts::texts, OperandRole::input_file},
        {"target", Accepts::locator, OperandRole::target, "into"}},
       {},
       upload},
  };
}

}  // namespace hag::browser
