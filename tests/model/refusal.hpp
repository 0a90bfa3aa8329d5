#pragma once

#include <gmock/gmock.h>

#include "model/error.hpp"

// Expects the expression to throw a UserError whose message holds `text`.
#define EXPECT_REFUSED(expression, text)   \
  EXPECT_THAT([&] { (void)(expression); }, \
              ::testing::ThrowsMessage<::redfuzz::UserError>(::testing::HasSubstr(text)))
