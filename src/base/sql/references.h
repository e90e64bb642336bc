/* FORWARD */
#include "base/sql/lexer/lexer.h"
