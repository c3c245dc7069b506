#include "plugin/runtime.h"

#include <gtest/gtest.h>

int main(int n_arguments, char **arguments)
{
  testing::InitGoogleTest(&n_arguments, arguments);
  const dealpinn::Runtime runtime(0);
  return RUN_ALL_TESTS();
}
