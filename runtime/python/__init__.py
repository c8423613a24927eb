"""All that the code of a program calls. It changes together with the compiler."""

from functools import cache
from operator import is_

from .exact import *
from .failure import *
from .limits import *
from .lists import *
from .number import *
from .tagged import *
from .text import *
from .wire import *
from .word import *

# A placeholder that is never looked at.
blank = None

# Computes a constant at its first use. A failure keeps nothing, so it happens at every use.
kept = cache

same_reference = is_
