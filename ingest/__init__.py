"""Files and feeds in, articles out, and the job that stores them."""
