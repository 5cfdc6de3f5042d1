"""HARDMath: approximations in applied mathematics."""
