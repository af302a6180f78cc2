// The whole public API.
#pragma once

#include <hag/browser.hpp>
#include <hag/cancellation.hpp>
#include <hag/deadline.hpp>
#include <hag/error.hpp>
#include <hag/events.hpp>
#include <hag/json.hpp>
#include <hag/locator.hpp>
#include <hag/model.hpp>
#include <hag/page.hpp>
#include <hag/query.hpp>
#include <hag/secrets.hpp>
#include <hag/step.hpp>
#include <hag/text.hpp>
#include <hag/value.hpp>
