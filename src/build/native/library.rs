//! Which header has a name that students use without including it.

/// A header, whether its names are in `std` alone, and its names.
const HEADERS: &[(&str, bool, &str)] = &[
    (
        "algorithm",
        true,
        "sort stable_sort find find_if count count_if reverse shuffle random_shuffle swap min max min_element \
        max_element next_permutation prev_permutation unique remove_if fill fill_n copy copy_if transform all_of any_of none_of \
        for_each rotate lower_bound upper_bound binary_search equal clamp replace",
    ),
    ("array", true, "array"),
    ("bitset", true, "bitset"),
    ("chrono", true, "chrono"),
    ("deque", true, "deque"),
    ("fstream", true, "ifstream ofstream fstream"),
    ("functional", true, "function greater less ref bind"),
    ("iomanip", true, "setw setfill setprecision"),
    (
        "iostream",
        true,
        "cout cin cerr clog wcout endl flush ostream istream ios ios_base streamsize fixed",
    ),
    ("iterator", true, "back_inserter inserter distance advance ostream_iterator"),
    ("limits", true, "numeric_limits"),
    ("list", true, "list"),
    ("map", true, "map multimap"),
    ("memory", true, "unique_ptr shared_ptr weak_ptr make_unique make_shared"),
    ("numeric", true, "iota accumulate gcd"),
    ("optional", true, "optional nullopt"),
    ("queue", true, "queue priority_queue"),
    (
        "random",
        true,
        "mt19937 mt19937_64 random_device default_random_engine uniform_int_distribution uniform_real_distribution",
    ),
    ("set", true, "set multiset"),
    ("sstream", true, "stringstream istringstream ostringstream"),
    ("stack", true, "stack"),
    (
        "stdexcept",
        true,
        "exception runtime_error invalid_argument out_of_range logic_error domain_error length_error",
    ),
    ("string", true, "string wstring to_string stoi stol stoll stoul stoull stod getline"),
    ("string_view", true, "string_view"),
    ("thread", true, "this_thread thread"),
    ("tuple", true, "tuple make_tuple tie"),
    ("unordered_map", true, "unordered_map"),
    ("unordered_set", true, "unordered_set"),
    ("utility", true, "pair make_pair move"),
    ("vector", true, "vector"),
    ("assert.h", false, "assert"),
    ("ctype.h", false, "isalpha isdigit isalnum isupper islower isspace toupper tolower"),
    ("float.h", false, "DBL_MAX FLT_MAX DBL_EPSILON"),
    ("limits.h", false, "INT_MAX INT_MIN UINT_MAX LONG_MAX LLONG_MAX LLONG_MIN CHAR_BIT UCHAR_MAX"),
    ("locale.h", false, "setlocale LC_ALL"),
    (
        "math.h",
        false,
        "sqrt sqrtf pow floor ceil round lround fabs fmod log log2 log10 exp sin cos hypot",
    ),
    ("stdbool.h", false, "bool"),
    (
        "stdint.h",
        false,
        "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t SIZE_MAX",
    ),
    (
        "stdio.h",
        false,
        "printf fprintf sprintf snprintf scanf puts putchar getchar fflush stdout stdin stderr FILE EOF",
    ),
    (
        "stdlib.h",
        false,
        "rand srand exit system malloc calloc realloc free atoi atol atoll abs qsort size_t NULL EXIT_FAILURE EXIT_SUCCESS",
    ),
    ("string.h", false, "memset memcpy memcmp strlen strcpy strncpy strcmp strcat strchr"),
    ("time.h", false, "time clock time_t clock_t CLOCKS_PER_SEC"),
    ("stanford/grid.h", false, "Grid"),
    ("stanford/hashmap.h", false, "HashMap"),
    ("stanford/hashset.h", false, "HashSet"),
    ("stanford/map.h", false, "Map"),
    ("stanford/queue.h", false, "Queue"),
    ("stanford/set.h", false, "Set"),
    ("stanford/stack.h", false, "Stack"),
    ("stanford/vector.h", false, "Vector"),
    ("stanford/error.h", false, "error ErrorException"),
    ("stanford/random.h", false, "randomInteger randomChance randomReal"),
    ("stanford/simpio.h", false, "getInteger getLine getYesOrNo"),
    (
        "stanford/strlib.h",
        false,
        "stringToInteger integerToString charToInteger integerToChar charToString stringContains \
        stringIndexOf stringSplit stringReplace startsWith endsWith toUpperCase toLowerCase trim",
    ),
    ("windows/conio.h", false, "_getch getch _kbhit"),
    ("windows/windows.h", false, "Sleep HANDLE COORD DWORD GetStdHandle SetConsoleOutputCP"),
];

pub struct Header {
    pub name: &'static str,
    pub is_in_std: bool,
}

impl Header {
    pub fn is_stand_in(&self) -> bool {
        self.name.contains('/')
    }

    pub fn suits_c(&self) -> bool {
        !self.is_in_std && !self.name.starts_with("stanford/")
    }
}

pub fn header_of(name: &str) -> Option<Header> {
    let found =
        HEADERS.iter().find(|(_, _, names)| names.split_whitespace().any(|known| known == name));
    found.map(|&(name, is_in_std, _)| Header { name, is_in_std })
}
