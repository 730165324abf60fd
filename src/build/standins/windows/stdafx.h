/* Stands in for an absent stdafx.h, with what Visual Studio puts in a new one. */

#include <stdio.h>

#include "tchar.h"
