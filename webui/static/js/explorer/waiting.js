// There are no articles yet: look again until there are.
setTimeout(() => location.reload(), 10_000);
