#include <gtest/gtest.h>

#include "words.h"

using Words = std::vector<std::string>;

TEST(Split, EmptyText) { EXPECT_EQ(split_words(""), Words()); }

TEST(Split, ManySpaces) { EXPECT_EQ(split_words("  a  b c "), Words({"a", "b", "c"})); }
