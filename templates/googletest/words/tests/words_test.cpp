#include <gtest/gtest.h>

#include "words.h"

using Words = std::vector<std::string>;

TEST(Split, OneWord) { EXPECT_EQ(split_words("one"), Words({"one"})); }

TEST(Split, KeepsOrder) { EXPECT_EQ(split_words("to be or"), Words({"to", "be", "or"})); }
