"""What is made from a course: student folders, and new courses and assignments."""
