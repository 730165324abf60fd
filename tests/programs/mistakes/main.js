function down(n) {
  return 1 + down(n + 1); // 15 endless-recursion
}

const n = Number(require("fs").readFileSync(0, "utf8").split("\n")[0]);
if (n === 1) console.log("Sum: ", n); // 1 spacing Sum: 1
if (n === 2) console.log(`count is ${n}`); // 2 letter-case Count is 2
if (n === 3) console.log('The smalest is ' + n); // 3 wording The smallest is 3
if (n === 4) console.log("Mean:", n / 1); // 4 number-format Mean: 4.00
if (n === 5) console.log("Enter a number:"); // 5 extra-text 5
if (n === 5) console.log(n);
if (n === 6) console.log(`Height ${n} cm`); // 6 missing-text Height 6 cm in all
if (n === 7) console.log("Pair", n, n + 1); // 7 order Pair 8 7
if (n === 8) console.log("Twice: " + (n + 2)); // 8 wrong-value Twice: 16
if (n === 9) console.log(late); // 9 uninitialised
if (n === 11) console.log([][n].name); // 11 null-pointer
if (n === 13) console.log(100n / BigInt(n - 13)); // 13 division-by-zero
let i = 0
while (n === 14 && i < 5) { // 14 endless-loop
  if (i === 2) continue
  i++
}
if (n === 15) down(n);
if (n === 16) JSON.parse("x"); // 16 exception
let late = 1;
