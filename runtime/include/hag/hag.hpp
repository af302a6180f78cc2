// All that hag::runtime offers. What is in a namespace `detail`, or is marked for the runtime's own use, may
// change in any release.
#pragma once

#include <hag/agent.hpp>
#include <hag/browser.hpp>
#include <hag/builtins.hpp>
#include <hag/cancellation.hpp>
#include <hag/deadline.hpp>
#include <hag/emulation.hpp>
#include <hag/error.hpp>
#include <hag/events.hpp>
#include <hag/fields.hpp>
#include <hag/fixtures.hpp>
#include <hag/json.hpp>
#include <hag/locator.hpp>
#include <hag/log.hpp>
#include <hag/model.hpp>
#include <hag/number.hpp>
#include <hag/page.hpp>
#include <hag/parallel.hpp>
#include <hag/query.hpp>
#include <hag/reading_loop.hpp>
#include <hag/recording.hpp>
#include <hag/secret_marks.hpp>
#include <hag/secrets.hpp>
#include <hag/step.hpp>
#include <hag/task.hpp>
#include <hag/text.hpp>
#include <hag/value.hpp>
