/* All that emitted code calls. It changes together with the compiler.

   A routine borrows its operands and its caller owns the result, unless it says that it takes or
   lends. An operation that can fail comes in two parts: the operation, which assumes its condition,
   and a guard, which tests it and returns true if it has failed. A guard takes its site's label. */
#ifndef FLANG_RUNTIME_H
#define FLANG_RUNTIME_H

#include "cell.h"
#include "number.h"
#include "stack.h"
#include "text.h"
#include "wire.h"
#include "word.h"

#endif
