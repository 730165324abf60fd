/* Read after each test file, where the assertions are whatever the student's headers have made of them. */
#pragma GCC system_header
#if defined(__cplusplus) && defined(EXPECT_EQ) && defined(GTEST_TEST_)

static void grader_check() {
    EXPECT_EQ(1, 2);
    EXPECT_NE(1, 1);
    EXPECT_TRUE(1 == 2);
    EXPECT_FALSE(1 == 1);
    EXPECT_STREQ("one", "other");
    EXPECT_NEAR(1.0, 2.0, 0.5);
    [] { ASSERT_TRUE(1 == 2); }();
    ASSERT_EQ(1, 2);
}

static int grader_has_check = grader_add_check(grader_check, 8);

#endif
