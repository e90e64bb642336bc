/* FORWARD */
#include "source/files/files.h"
