#include "runtime/browser/baselines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/browser/context/effects.hpp"
#include "runtime/browser/context/remote.hpp"
#include "runtime/browser/posing.hpp"
#include "runtime/core/confinement.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/picture.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/working_folder.hpp"

namespace hag::browser {
namespace {

// How long a page must stay the same. What is written is held to more, since every later run depends on it.
constexpr Duration stillness_to_compare{30};
constexpr Duration stillness_to_write{300};
constexpr Duration between_comparisons{100};

struct Shot {
  std::string png;
  Picture picture;
};

// Nothing if there is no such file.
Result<std::optional<Shot>> read_baseline(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(in_working_folder(path), ignored);
  if (status.type() == std::filesystem::file_type::not_found) return std::nullopt;
  if (status_known(status) && !is_regular_file(status))
    return usage_error(fmt::format("the baseline {} is not a file", path.string()));
  Result<std::string> png = read_file(path);
  if (!png) return usage_error(png.error().message);
  Result<Picture> picture = decode_png(*png);
  if (picture) return Shot{std::move(*png), std::move(*picture)};
  return usage_error(fmt::format("the baseline {} {}", path.string(), picture.error().message),
                     picture.error().hints);
}

std::string in_words(const PictureDifference& difference, const Picture& before, const Picture& after) {
  if (difference.is_of_size) {
    return fmt::format("it has {} × {} pixels in place of {} × {}", after.width, after.height, before.width,
                       before.height);
  }
  return fmt::format("{} changed, between {}, {} and {}, {}", counted(difference.pixels, "pixel"),
                     difference.left, difference.top, difference.right, difference.bottom);
}

BaselineClaims& claims_of(const Baselines& baselines) {
  static BaselineClaims of_process;
  return baselines.claims ? *baselines.claims : of_process;
}

class Comparison {
 public:
  Comparison(Context& context, const std::string& name, const LookOptions& options)
      : context_(context),
        baselines_(context.options().baselines),
        options_(options),
        deadline_(context.deadline(options.within)),
        name_(name),
        path_((baselines_.folder / name).lexically_normal()),
        subject_(options.target ? to_string(*options.target) : "the page") {}

  Result<void> run() {
    HAG_TRY(require_access(path_));
    if (!baselines_.updates) expected_ = HAG_TRY(read_baseline(path_));
    HAG_TRY(await_effects(context_, {.moment = Query::Moment::after_effects}, deadline_));
    HAG_TRY(await_stillness(expected_ ? stillness_to_compare : stillness_to_write));
    if (baselines_.updates) HAG_TRY(update());
    if (!expected_) {
      return with_pictures({ErrorKind::usage,
                            fmt::format("there is no baseline {}", path_.string()),
                            {"`hag run --update-screenshots` writes it"}});
    }
    HAG_TRY(await_likeness());
    tell({});
    return {};
  }

 private:
  // Empty if they are alike.
  std::string change_between(const Shot& before, const Shot& after) const {
    if (before.png == after.png) return "";
    const PictureDifference found =
        difference_between(before.picture, after.picture, options_.color_tolerance);
    if (!found.is_of_size && std::cmp_less_equal(found.pixels, options_.tolerance)) return "";
    return in_words(found, before.picture, after.picture);
  }

  // Gives how it has changed since the last.
  Result<std::string> shoot() {
    std::string png = HAG_TRY(posed_picture(context_, options_, deadline_));
    if (png == actual_.png) return "";
    Result<Picture> picture = decode_png(png);
    if (!picture) return usage_error(fmt::format("the picture of {} {}", subject_, picture.error().message));
    const Shot before = std::exchange(actual_, {std::move(png), std::move(*picture)});
    return change_between(before, actual_);
  }

  Result<void> pause(Duration time) const { return Deadline(time, deadline_.cancellation()).sleep(); }

  // However short the time, two pictures are taken.
  Result<void> await_stillness(Duration stillness) {
    HAG_TRY(shoot());
    while (true) {
      HAG_TRY(pause(stillness));
      const std::string change = HAG_TRY(shoot());
      if (change.empty()) return {};
      if (!deadline_.is_over()) continue;
      return with_pictures(
          {.message = fmt::format("{} does not hold still for {}", subject_, path_.string()),
           .hints = {"from one picture to the next, " + change, "give what moves as a `mask`"}});
    }
  }

  Result<void> await_likeness() {
    while (true) {
      const std::string change = change_between(*expected_, actual_);
      if (change.empty()) return {};
      if (deadline_.is_over()) return with_pictures(unlikeness(change));
      HAG_TRY(deadline_.at_most(between_comparisons).sleep());
      HAG_TRY(await_stillness(stillness_to_compare));
    }
  }

  Error unlikeness(const std::string& change) const {
    if (!baselines_.updates) {
      return {.message = fmt::format("{} does not look like {}: {}", subject_, path_.string(), change),
              .hints = {"if it should look so now, run with --update-screenshots"}};
    }
    return {ErrorKind::usage,
            fmt::format("this run has two pictures for the baseline {}: {}", path_.string(), change),
            {"the first is from the test whose results go to " + rival_, "give each a name of its own"}};
  }

  // The first to come settles the file, and whoever follows is compared with it.
  Result<void> update() {
    BaselineClaims& claims = claims_of(baselines_);
    std::error_code ignored;
    const std::filesystem::path file = weakly_canonical(absolute_path(path_), ignored);
    std::unique_lock lock(claims.mutex);
    if (const auto claim = claims.by_file.find(file); claim != claims.by_file.end()) {
      rival_ = claim->second.owner;
      expected_ = HAG_TRY(read_baseline(path_));
      return {};
    }
    expected_ = read_baseline(path_).value_or(std::nullopt);
    const bool is_due = !expected_ || !change_between(*expected_, actual_).empty();
    if (is_due) HAG_TRY(write_file(path_, actual_.png));
    claims.by_file[file] = {path_, context_.options().results_folder, is_due};
    lock.unlock();
    if (!is_due) return {};
    expected_ = actual_;
    if (const Listener& listener = context_.options().listener)
      listener(Note{masked("wrote " + path_.string())});
    return {};
  }

  // Keeps them in the results folder, and hands them to the reports.
  tl::unexpected<Error> with_pictures(Error error) const {
    ScreenshotCompared pictures{.actual = actual_.png};
    if (expected_) {
      pictures.expected = expected_->png;
      pictures.difference =
          encode_png(draw_difference(expected_->picture, actual_.picture, options_.color_tolerance))
              .value_or("");
    }
    std::string stem = std::filesystem::path(name_).replace_extension().string();
    std::ranges::replace(stem, '/', '-');
    const auto keep = [&](std::string_view kind, const std::string& png) {
      const std::filesystem::path file =
          context_.options().results_folder / fmt::format("{}-{}.png", stem, kind);
      if (!png.empty() && write_file(file, png))
        error.hints.push_back(fmt::format("{}: {}", kind, file.string()));
    };
    keep("actual", pictures.actual);
    keep("difference", pictures.difference);
    tell(std::move(pictures));
    return tl::unexpected(std::move(error));
  }

  void tell(ScreenshotCompared event) const {
    event.baseline = masked(path_);
    if (const Listener& listener = context_.options().listener) listener(std::move(event));
  }

  std::string masked(const std::string& text) const { return context_.options().secrets.mask(text); }

  Context& context_;
  const Baselines& baselines_;
  const LookOptions& options_;
  const Deadline deadline_;
  const std::string& name_;
  const std::filesystem::path path_;
  const std::string subject_;
  std::optional<Shot> expected_;
  Shot actual_;
  std::string rival_;  // Who has settled the baseline before.
};

}  // namespace

std::vector<std::string> BaselineClaims::written() {
  const std::lock_guard lock(mutex);
  std::vector<std::string> names;
  for (const auto& [file, claim] : by_file) {
    if (claim.is_written) names.push_back(claim.name);
  }
  return names;
}

Result<void> check_baseline_name(const std::string& name) {
  if (lower_ascii(std::filesystem::path(name).extension().string()) == ".png" &&
      name.find('\0') == std::string::npos)
    return {};
  return usage_error(fmt::format("a baseline's name must end in .png, and {} does not", quote(name)));
}

Result<void> check_look_options(const LookOptions& options) {
  if (options.target && options.full_page)
    return usage_error("a picture is of an element or of the `full_page`, and not of both");
  if (options.tolerance < 0 || options.color_tolerance < 0 || options.color_tolerance > 254)
    return usage_error("`tolerance` cannot be negative, and `color_tolerance` is from 0 to 254");
  return {};
}

Result<void> compare_with_baseline(Context& context, const std::string& name, const LookOptions& options) {
  const auto compare = [&]() -> Result<void> {
    HAG_TRY(check_baseline_name(name));
    HAG_TRY(check_look_options(options));
    if (context.options().secrets.mask(name) != name)
      return usage_error("a baseline's name cannot hold a secret");
    HAG_TRY(context.require(context.capabilities().has_layout, "looks_like", "layout"));
    return Comparison(context, name, options).run();
  };
  ++context.disturbances;
  return compare().map_error(
      [&](Error error) { return context.masked(blame_connection(context, std::move(error))); });
}

}  // namespace hag::browser

namespace hag {

Result<void> Page::expect_looks_like(const std::string& name, const LookOptions& options) {
  HAG_TRY(context_->options().cancellation.wait_while_paused());
  const auto start = Clock::now();
  Result<void> held = browser::compare_with_baseline(*context_, name, options);
  context_->emit(StepFinished{fmt::format("expect looks_like({})", quote(name)),
                              {},
                              elapsed_since(start),
                              held ? std::nullopt : std::optional(held.error())});
  return held;
}

}  // namespace hag
