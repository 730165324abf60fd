/** @param {number[]} numbers */
function median(numbers) {
  return numbers[0];
}

module.exports = { median };
